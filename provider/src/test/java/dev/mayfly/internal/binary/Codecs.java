package dev.mayfly.internal.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/** What this package's tests share. */
final class Codecs {
  private Codecs() {}

  static BinaryCodec create() {
    return new BinaryCodec("orders", Codecs.class.getClassLoader(), Admission.TRUSTING);
  }

  /** Writes with one codec and reads with another, as two instances would. */
  @SuppressWarnings("unchecked")
  static <T> T roundTrip(T value) {
    return (T) create().decode(create().encode(value), 0);
  }

  /** Makes the checksum right for bytes that were changed, as a forger would. */
  static byte[] reseal(byte[] message) {
    int end = message.length - Integer.BYTES;
    ByteWriter.INTS.set(message, end, Wire.checksum(message, 0, end));
    return message;
  }

  /** Returns the message with a name replaced by another of the same length. */
  static byte[] rename(byte[] message, String from, String to) {
    return reseal(new String(message, ISO_8859_1).replace(from, to).getBytes(ISO_8859_1));
  }
}
