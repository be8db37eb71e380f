package dev.mayfly.redis.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.CodecType;
import dev.mayfly.internal.binary.BinaryCodec;
import dev.mayfly.internal.binary.Refusal;
import dev.mayfly.internal.classes.Libraries;
import dev.mayfly.internal.copy.Serializer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Writes with a cache's codec, and reads with whichever codec a record names. */
final class Encodings {
  private static final char BYTES = 'b';

  private final Encoding binary;
  private final Encoding java;
  private final Encoding custom;
  private final Encoding chosen;
  private final Supplier<Encoding> jsonSource;

  /** Made on first use, since Jackson may be missing. A race makes a spare. */
  private volatile @Nullable Encoding json;

  Encodings(MayflyConfiguration<?, ?> configuration, ClassLoader loader, Limits limits) {
    String cacheName = limits.cacheName();
    AllowedClasses allowed = limits.allowed();
    binary = new BinaryEncoding(new BinaryCodec(cacheName, loader, limits));
    java = new JavaEncoding(cacheName, new Serializer(cacheName, loader, allowed), allowed);
    custom =
        new CustomEncoding(cacheName, loader, allowed, configuration.getValueCodec().orElse(null));
    jsonSource = () -> new JsonEncoding(cacheName, loader, allowed, configuration.getValueType());
    chosen = configuration.getCodecType().map(this::builtIn).orElse(custom);
  }

  /** Returns a record of the value alone. A user's codec sees even strings: it may encrypt them. */
  byte[] recordOf(Object value) {
    if (chosen.letter() != CustomEncoding.LETTER) {
      String scalar = Scalars.toText(value);
      if (scalar != null) {
        return (Records.PLAIN + scalar).getBytes(UTF_8);
      } else if (value instanceof byte[] bytes) {
        return Records.of(BYTES, bytes);
      }
    }
    Encoding encoding =
        chosen.letter() != JavaEncoding.LETTER && Libraries.isSpringsNull(value) ? binary : chosen;
    return Records.of(encoding.letter(), encoding.encode(value));
  }

  Object valueIn(byte[] record, int letterIndex) {
    char letter = (char) record[letterIndex];
    int start = letterIndex + 2;
    return switch (letter) {
      case BinaryEncoding.LETTER -> binary.decode(record, start);
      case JavaEncoding.LETTER -> java.decode(record, start);
      case JsonEncoding.LETTER -> json().decode(record, start);
      case CustomEncoding.LETTER -> custom.decode(record, start);
      case BYTES -> Arrays.copyOfRange(record, start, record.length);
      default -> Scalars.parse(letter, new String(record, start, record.length - start, UTF_8));
    };
  }

  /**
   * Returns a key in the binary codec, after its letter. Under {@code codec = java} it is a bare
   * serialized stream where possible, which 0.1.0 can read too.
   */
  byte[] bytesOfKey(Object key) {
    if (chosen.letter() == JavaEncoding.LETTER) {
      try {
        return java.encode(key);
      } catch (CacheException notSerializable) {
        Refusal.rethrowFrom(notSerializable);
      }
    }
    byte[] bytes = binary.encode(key);
    return ByteBuffer.allocate(1 + bytes.length).put((byte) binary.letter()).put(bytes).array();
  }

  Object keyIn(byte[] bytes) {
    return bytes[0] == binary.letter() ? binary.decode(bytes, 1) : java.decode(bytes, 0);
  }

  private Encoding builtIn(CodecType type) {
    return switch (type) {
      case BINARY -> binary;
      case JSON -> json();
      case JAVA -> java;
    };
  }

  private Encoding json() {
    Encoding known = json;
    if (known == null) {
      json = known = jsonSource.get();
    }
    return known;
  }
}
