package dev.mayfly.redis;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.internal.binary.Admission;
import dev.mayfly.internal.binary.BinaryCodec;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** Makes records in the binary codec that no cache would write. */
public final class Forgery {
  private Forgery() {}

  /** Returns a record of the value, whatever limits it breaks. */
  static byte[] recordOf(Object value) {
    byte[] bytes =
        new BinaryCodec("forger", Forgery.class.getClassLoader(), Admission.TRUSTING).encode(value);
    return ByteBuffer.allocate(3 + bytes.length).put(".m:".getBytes(UTF_8)).put(bytes).array();
  }

  /** Makes the checksum right again, for a value that begins at {@code start}. */
  public static byte[] reseal(byte[] record, int start) {
    int end = record.length - Integer.BYTES;
    var checksum = new CRC32C();
    checksum.update(record, start, end - start);
    return ByteBuffer.wrap(record)
        .order(LITTLE_ENDIAN)
        .putInt(end, (int) checksum.getValue())
        .array();
  }
}
