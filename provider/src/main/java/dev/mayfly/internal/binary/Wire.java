package dev.mayfly.internal.binary;

import java.util.List;
import java.util.zip.CRC32C;

/**
 * The format of the bytes. They outlive releases, so no number here changes; WireFormatTest pins
 * them.
 *
 * <pre>
 * message = count *descriptor *value crc32c
 * value   = item count *link
 * item    = code, and then what its type writes
 * link    = number-of-holder class-name field-name number-of-target
 * </pre>
 *
 * <p>A code is one of the constants below, a {@link Leaf}, or the place of a {@link Descriptor}.
 * Strings and the objects that can be shared are numbered as they begin, and a later item refers to
 * one by its number. A link sets a field whose target was not yet built when its holder was, as in
 * a cycle through a record.
 */
final class Wire {
  static final int NULL = 0;
  static final int REFERENCE = 1;
  static final int STRING = 2;

  /** An object that another stands in for, which follows. */
  static final int REPLACED = 3;

  /** A whole object, with all that it holds, in Java's serial form. */
  static final int SERIALIZED = 4;

  /** One object in Java's serial form; see {@link Shell}. */
  static final int SHELL = 5;

  static final int FIRST_LEAF = 8;
  static final int FIRST_DESCRIPTOR = 64;

  private Wire() {}

  static byte[] message(List<byte[]> descriptors, ByteWriter values) {
    int size = values.size() + 2 * ByteWriter.LONGEST_VARINT;
    for (byte[] descriptor : descriptors) {
      size += descriptor.length + ByteWriter.LONGEST_VARINT;
    }
    var message = new ByteWriter(size);
    message.writeUnsigned(descriptors.size());
    descriptors.forEach(message::writeBytes);
    message.writeRaw(values.array(), values.size());
    message.writeFixedInt(checksum(message.array(), 0, message.size()));
    return message.toArray();
  }

  /** Returns a reader of the message that runs from {@code start} to the end, less its checksum. */
  static ByteReader open(byte[] bytes, int start) {
    int end = bytes.length - Integer.BYTES;
    if (end < start
        || checksum(bytes, start, end) != new ByteReader(bytes, end, bytes.length).readFixedInt()) {
      throw MismatchException.damaged();
    }
    return new ByteReader(bytes, start, end);
  }

  static int checksum(byte[] bytes, int start, int end) {
    var checksum = new CRC32C();
    checksum.update(bytes, start, end - start);
    return (int) checksum.getValue();
  }
}
