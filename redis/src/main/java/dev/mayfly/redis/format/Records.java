package dev.mayfly.redis.format;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The framing of an entry's string on the server, which the scripts call its record.
 *
 * <pre>
 * record = flag [ "k" length key ] tag ":" value
 * </pre>
 *
 * <p>The flag says whether the deadline is explicit. The serialized key is there when its name does
 * not suffice to rebuild it for an event or an iteration.
 */
public final class Records {
  public static final char PLAIN = '.';
  public static final char EXPLICIT = '!';

  private static final byte KEY = 'k';
  private static final int KEY_START = 2 + Integer.BYTES;

  private Records() {}

  public static boolean isExplicit(byte[] record) {
    return record.length > 0 && record[0] == EXPLICIT;
  }

  static byte[] of(char tag, byte[] value) {
    return ByteBuffer.allocate(3 + value.length)
        .put(new byte[] {PLAIN, (byte) tag, ':'})
        .put(value)
        .array();
  }

  static byte[] withKey(byte[] record, byte[] key) {
    int tag = tagIndex(record);
    return ByteBuffer.allocate(KEY_START + key.length + record.length - tag)
        .put(new byte[] {PLAIN, KEY})
        .putInt(key.length)
        .put(key)
        .put(record, tag, record.length - tag)
        .array();
  }

  static byte[] keyIn(byte[] record) {
    return Arrays.copyOfRange(record, KEY_START, tagIndex(record));
  }

  /**
   * Returns where the value's tag is.
   *
   * @throws IllegalArgumentException if this is no record
   */
  static int tagIndex(byte[] record) {
    boolean keyed = record.length >= KEY_START && record[1] == KEY;
    long tag = keyed ? KEY_START + Integer.toUnsignedLong(ByteBuffer.wrap(record).getInt(2)) : 1;
    if (tag + 1 >= record.length
        || record[(int) tag + 1] != ':'
        || (record[0] != PLAIN && record[0] != EXPLICIT)) {
      throw new IllegalArgumentException();
    }
    return (int) tag;
  }
}
