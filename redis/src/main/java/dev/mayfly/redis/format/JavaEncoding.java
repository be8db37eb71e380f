package dev.mayfly.redis.format;

import dev.mayfly.internal.binary.Refusal;
import dev.mayfly.internal.copy.Serializer;
import java.util.Arrays;
import javax.cache.CacheException;

/** {@code codec = java}: Java serialization, behind the allow-list. */
final class JavaEncoding implements Encoding {
  static final char LETTER = 'j';

  private final String cacheName;
  private final Serializer serializer;
  private final AllowedClasses allowed;

  /** The serializer must have {@code allowed} as its filter. */
  JavaEncoding(String cacheName, Serializer serializer, AllowedClasses allowed) {
    this.cacheName = cacheName;
    this.serializer = serializer;
    this.allowed = allowed;
  }

  @Override
  public char letter() {
    return LETTER;
  }

  @Override
  public byte[] encode(Object value) {
    byte[] bytes = serializer.toBytes(value);
    try {
      decode(bytes, 0);
    } catch (Refusal e) {
      throw e;
    } catch (CacheException e) {
      throw new CacheException(
          "Cache '%s' cannot store a %s, since it cannot be deserialized. Mend its serial form, or give the manager a class loader that finds its classes."
              .formatted(cacheName, value.getClass().getTypeName()),
          e.getCause());
    }
    return bytes;
  }

  @Override
  public Object decode(byte[] record, int start) {
    allowed.expect(record.length - start);
    try {
      return serializer.fromBytes(Arrays.copyOfRange(record, start, record.length));
    } catch (CacheException e) {
      Refusal.rethrowFrom(e);
      throw e;
    } catch (InternalError | LinkageError e) {
      // The first is how the JDK answers a Map.of with a key too many.
      throw new CacheException(
          "Cache '%s' cannot read a stored value: serialization threw %s. Overwrite or remove the entry."
              .formatted(cacheName, e.getClass().getName()),
          e);
    }
  }
}
