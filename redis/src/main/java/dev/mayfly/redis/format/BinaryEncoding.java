package dev.mayfly.redis.format;

import dev.mayfly.internal.binary.BinaryCodec;

/** {@code codec = binary}, the default. */
record BinaryEncoding(BinaryCodec codec) implements Encoding {
  static final char LETTER = 'm';

  @Override
  public char letter() {
    return LETTER;
  }

  @Override
  public byte[] encode(Object value) {
    return codec.encode(value);
  }

  @Override
  public Object decode(byte[] record, int start) {
    return codec.decode(record, start);
  }
}
