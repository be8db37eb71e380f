package dev.mayfly.redis.format;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The framing of an entry's string on the server, which the scripts call its record.
 *
 * <pre>
 * record  = flag [ refresh ] [ tags ] [ key ] letter ":" value
 * refresh = "r" 15-digits
 * tags    = "t" 5-digits *( 3-digits modified-utf-8 )
 * key     = "k" 4-bytes bytes
 * </pre>
 *
 * <p>The flag says whether the deadline is explicit, and the letter how the value is written. The
 * time of the refresh has a fixed place and width, so that a script can overwrite it. The other
 * numbers are lengths in bytes. The key is there when its name does not suffice to rebuild it for
 * an event or an iteration.
 *
 * <p>Methods that read throw {@link IllegalArgumentException} or {@link IndexOutOfBoundsException}
 * for what is no record.
 */
public final class Records {
  public static final char PLAIN = '.';
  public static final char EXPLICIT = '!';

  private static final byte REFRESH = 'r';
  private static final byte TAGS = 't';
  private static final byte KEY = 'k';
  private static final int TIME_DIGITS = 15;
  private static final long LAST_TIME = 999_999_999_999_999L;
  private static final int TAGS_DIGITS = 5;
  private static final int TAG_DIGITS = 3;

  private Records() {}

  public static boolean isExplicit(byte[] record) {
    return record.length > 0 && record[0] == EXPLICIT;
  }

  static byte[] of(char letter, byte[] value) {
    return ByteBuffer.allocate(3 + value.length)
        .put(new byte[] {PLAIN, (byte) letter, ':'})
        .put(value)
        .array();
  }

  /**
   * Returns the record's value behind a new header, which leaves out what is empty or zero.
   *
   * @throws IllegalArgumentException if the tags do not fit
   */
  static byte[] withHeader(byte[] record, long refreshAtMillis, List<String> tags, byte[] key) {
    int letter = letterIndex(record);
    if (letter == 1 && refreshAtMillis == 0 && tags.isEmpty() && key.length == 0) {
      return record;
    }
    var header = new ByteArrayOutputStream();
    header.write(PLAIN);
    if (refreshAtMillis != 0) {
      header.write(REFRESH);
      header.writeBytes(digits(Math.min(refreshAtMillis, LAST_TIME), TIME_DIGITS));
    }
    if (!tags.isEmpty()) {
      var section = new ByteArrayOutputStream();
      tags.forEach(tag -> writeCounted(section, bytesOf(tag), TAG_DIGITS));
      header.write(TAGS);
      writeCounted(header, section.toByteArray(), TAGS_DIGITS);
    }
    int keyBytes = key.length == 0 ? 0 : 1 + Integer.BYTES + key.length;
    var whole = ByteBuffer.allocate(header.size() + keyBytes + record.length - letter);
    whole.put(header.toByteArray());
    if (key.length > 0) {
      whole.put(KEY).putInt(key.length).put(key);
    }
    return whole.put(record, letter, record.length - letter).array();
  }

  /** Reads the optional sections, so that a damaged one is found along with the value. */
  static void check(byte[] record) {
    if (record[1] == REFRESH || record[1] == TAGS) {
      refreshAtIn(record);
      tagsIn(record);
    }
  }

  /** Returns the Unix time in milliseconds at which the entry is due for refresh, or 0. */
  static long refreshAtIn(byte[] record) {
    return record[1] == REFRESH ? number(record, 2, TIME_DIGITS) : 0;
  }

  static List<String> tagsIn(byte[] record) {
    int end = keyIndex(record);
    List<String> tags = new ArrayList<>();
    for (int at = tagsIndex(record) + 1 + TAGS_DIGITS; at < end; ) {
      int length = (int) number(record, at, TAG_DIGITS);
      at += TAG_DIGITS;
      require(at + length <= end);
      tags.add(tagIn(record, at, length));
      at += length;
    }
    return tags;
  }

  /** Returns whether a reply is a record that has tags. It never throws. */
  public static boolean hasTags(@Nullable Object reply) {
    return reply instanceof byte[] record
        && record.length > 1
        && record.length > tagsIndex(record)
        && record[tagsIndex(record)] == TAGS;
  }

  /** Returns a tag in Java's modified UTF-8, which unlike UTF-8 keeps a lone surrogate. */
  public static byte[] bytesOf(String tag) {
    var bytes = new ByteArrayOutputStream();
    try {
      new DataOutputStream(bytes).writeUTF(tag);
    } catch (IOException e) {
      throw new IllegalArgumentException(e);
    }
    return Arrays.copyOfRange(bytes.toByteArray(), Short.BYTES, bytes.size());
  }

  /** Does the reverse of {@link #bytesOf}, for a part of an array. */
  private static String tagIn(byte[] bytes, int start, int length) {
    var counted = ByteBuffer.allocate(Short.BYTES + length);
    counted.putShort((short) length).put(bytes, start, length);
    try {
      return new DataInputStream(new ByteArrayInputStream(counted.array())).readUTF();
    } catch (IOException e) {
      throw new IllegalArgumentException(e);
    }
  }

  static byte[] keyIn(byte[] record) {
    return Arrays.copyOfRange(record, keyIndex(record) + 1 + Integer.BYTES, letterIndex(record));
  }

  /** Returns where the letter before the value is. */
  static int letterIndex(byte[] record) {
    int key = keyIndex(record);
    long letter =
        record[key] == KEY ? key + 1 + Integer.BYTES + unsignedIntAt(record, key + 1) : key;
    require(letter + 1 < record.length && record[(int) letter + 1] == ':');
    require(record[0] == PLAIN || record[0] == EXPLICIT);
    return (int) letter;
  }

  /** Returns where the tags are, or would be. */
  private static int tagsIndex(byte[] record) {
    return record[1] == REFRESH ? 2 + TIME_DIGITS : 1;
  }

  /** Returns where the key is, or would be. */
  private static int keyIndex(byte[] record) {
    int tags = tagsIndex(record);
    return record[tags] == TAGS
        ? tags + 1 + TAGS_DIGITS + (int) number(record, tags + 1, TAGS_DIGITS)
        : tags;
  }

  private static long unsignedIntAt(byte[] record, int index) {
    return Integer.toUnsignedLong(ByteBuffer.wrap(record).getInt(index));
  }

  private static void writeCounted(ByteArrayOutputStream out, byte[] bytes, int digits) {
    out.writeBytes(digits(bytes.length, digits));
    out.writeBytes(bytes);
  }

  private static byte[] digits(long number, int width) {
    String text = Long.toString(number);
    require(number >= 0 && text.length() <= width);
    return ("0".repeat(width - text.length()) + text).getBytes(US_ASCII);
  }

  private static long number(byte[] record, int start, int width) {
    return Long.parseUnsignedLong(new String(record, start, width, US_ASCII));
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException();
    }
  }
}
