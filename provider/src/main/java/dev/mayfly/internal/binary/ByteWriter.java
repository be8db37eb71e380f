package dev.mayfly.internal.binary;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing array of bytes. Whole numbers go in as varints, and signed ones zigzag first. */
final class ByteWriter {
  static final int LONGEST_VARINT = 10;
  static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final Admission admission;
  private byte[] bytes;
  private int size;

  ByteWriter(int capacity) {
    this(capacity, Admission.TRUSTING);
  }

  ByteWriter(int capacity, Admission admission) {
    this.admission = admission;
    bytes = new byte[capacity];
  }

  int size() {
    return size;
  }

  /** Returns the array itself, of which the first {@link #size} bytes count. */
  byte[] array() {
    return bytes;
  }

  byte[] toArray() {
    return size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
  }

  void rewindTo(int position) {
    size = position;
  }

  void writeByte(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
  }

  void writeBoolean(boolean value) {
    writeByte(value ? 1 : 0);
  }

  void writeUnsigned(long value) {
    reserve(LONGEST_VARINT);
    byte[] target = bytes;
    int at = size;
    for (; (value & ~0x7FL) != 0; value >>>= 7) {
      target[at++] = (byte) (value | 0x80);
    }
    target[at] = (byte) value;
    size = at + 1;
  }

  void writeSigned(long value) {
    writeUnsigned((value << 1) ^ (value >> 63));
  }

  void writeFixedInt(int value) {
    reserve(Integer.BYTES);
    INTS.set(bytes, size, value);
    size += Integer.BYTES;
  }

  void writeFixedLong(long value) {
    reserve(Long.BYTES);
    LONGS.set(bytes, size, value);
    size += Long.BYTES;
  }

  void writeFloat(float value) {
    writeFixedInt(Float.floatToRawIntBits(value));
  }

  void writeDouble(double value) {
    writeFixedLong(Double.doubleToRawLongBits(value));
  }

  void writeRaw(byte[] source, int length) {
    reserve(length);
    System.arraycopy(source, 0, bytes, size, length);
    size += length;
  }

  void writeBytes(byte[] source) {
    writeUnsigned(source.length);
    writeRaw(source, source.length);
  }

  /**
   * Writes the length and then Latin-1, or a varint for each char if that will not do. UTF-8 would
   * lose a lone surrogate.
   */
  void writeString(String text) {
    int length = text.length();
    int start = size;
    writeUnsigned((long) length << 1);
    reserve(length);
    byte[] target = bytes;
    int at = size;
    int bits = 0;
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      bits |= c;
      target[at + i] = (byte) c;
    }
    if (bits <= 0xFF) {
      size = at + length;
      return;
    }
    target[start] |= 1;
    for (int i = 0; i < length; i++) {
      writeUnsigned(text.charAt(i));
    }
  }

  private void reserve(int count) {
    if (count > bytes.length - size) {
      grow((long) size + count);
    }
  }

  private void grow(long needed) {
    admission.requireFits(needed - LONGEST_VARINT);
    long doubled = Math.min(2L * bytes.length, Integer.MAX_VALUE / 2);
    bytes = Arrays.copyOf(bytes, Math.toIntExact(Math.max(needed, doubled)));
  }
}
