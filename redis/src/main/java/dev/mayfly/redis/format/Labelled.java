package dev.mayfly.redis.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** A value that begins with a label and a space. Its own bytes begin at {@code start}. */
record Labelled(String label, int start) {
  static byte[] write(String label, byte[] value) {
    byte[] prefix = (label + ' ').getBytes(UTF_8);
    return ByteBuffer.allocate(prefix.length + value.length).put(prefix).put(value).array();
  }

  /** Throws {@link IndexOutOfBoundsException} if there is no space. */
  static Labelled read(byte[] record, int start) {
    int space = start;
    while (record[space] != ' ') {
      space++;
    }
    return new Labelled(new String(record, start, space - start, UTF_8), space + 1);
  }
}
