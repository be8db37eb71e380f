package dev.mayfly.internal.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;

/**
 * Reads what a {@link ByteWriter} wrote. It allocates nothing for a length until it has seen that
 * so many bytes are left.
 */
final class ByteReader {
  private final byte[] bytes;
  private final int end;
  private int position;

  ByteReader(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.end = end;
    position = start;
  }

  int remaining() {
    return end - position;
  }

  byte readByte() {
    return bytes[skip(1)];
  }

  boolean readBoolean() {
    return readByte() != 0;
  }

  long readUnsigned() {
    long value = readByte();
    if (value >= 0) {
      return value;
    }
    value &= 0x7F;
    for (int shift = 7; shift < Long.SIZE; shift += 7) {
      byte next = readByte();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw MismatchException.damaged();
  }

  long readSigned() {
    long zigzag = readUnsigned();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  int readInt() {
    return (int) readSigned();
  }

  /** Reads the number of things that follow, each of which takes at least a byte. */
  int readCount() {
    return fitting(readUnsigned());
  }

  int readFixedInt() {
    return (int) ByteWriter.INTS.get(bytes, skip(Integer.BYTES));
  }

  long readFixedLong() {
    return (long) ByteWriter.LONGS.get(bytes, skip(Long.BYTES));
  }

  float readFloat() {
    return Float.intBitsToFloat(readFixedInt());
  }

  double readDouble() {
    return Double.longBitsToDouble(readFixedLong());
  }

  byte[] readBytes() {
    int start = skip(readCount());
    return Arrays.copyOfRange(bytes, start, position);
  }

  String readString() {
    long header = readUnsigned();
    int length = fitting(header >>> 1);
    if ((header & 1) == 0) {
      return new String(bytes, skip(length), length, ISO_8859_1);
    }
    var chars = new char[length];
    for (int i = 0; i < length; i++) {
      chars[i] = (char) readUnsigned();
    }
    return new String(chars);
  }

  private int fitting(long count) {
    if (count < 0 || count > remaining()) {
      throw MismatchException.damaged();
    }
    return (int) count;
  }

  /** Returns where the skipped bytes begin. */
  private int skip(int count) {
    int start = position;
    position = start + fitting(count);
    return start;
  }
}
