package dev.mayfly.redis.format;

import static java.util.Objects.requireNonNull;

import dev.mayfly.ValueCodec;
import dev.mayfly.internal.binary.Refusal;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * The user's {@link ValueCodec}. A value is labelled with the codec's class, so that no other codec
 * is given it.
 */
final class CustomEncoding implements Encoding {
  static final char LETTER = 'c';

  private final String cacheName;
  private final ClassLoader loader;
  private final AllowedClasses allowed;
  private final @Nullable ValueCodec<Object> configured;

  /** The configured codec, and those that earlier settings have left records of. */
  private final Map<String, ValueCodec<?>> byName = new ConcurrentHashMap<>();

  @SuppressWarnings("unchecked") // It is given only the cache's values.
  CustomEncoding(
      String cacheName,
      ClassLoader loader,
      AllowedClasses allowed,
      @Nullable ValueCodec<?> configured) {
    this.cacheName = cacheName;
    this.loader = loader;
    this.allowed = allowed;
    this.configured = (ValueCodec<Object>) configured;
    if (configured != null) {
      byName.put(configured.getClass().getName(), configured);
    }
  }

  @Override
  public char letter() {
    return LETTER;
  }

  @Override
  public byte[] encode(Object value) {
    ValueCodec<Object> codec = requireNonNull(configured);
    String name = codec.getClass().getName();
    try {
      return Labelled.write(name, codec.encode(value));
    } catch (IOException | RuntimeException e) {
      throw new CacheException(
          "Cache '%s' cannot store a %s, since its codec %s threw %s. Mend the codec, or choose another."
              .formatted(cacheName, value.getClass().getTypeName(), name, e.getClass().getName()),
          e);
    }
  }

  @Override
  public Object decode(byte[] record, int start) {
    Labelled value = Labelled.read(record, start);
    ValueCodec<?> codec = byName.get(value.label());
    if (codec == null) {
      codec = former(value.label());
      byName.put(value.label(), codec);
    }
    try {
      return requireNonNull(codec.decode(Arrays.copyOfRange(record, value.start(), record.length)));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw new CacheException(
          "Cache '%s' cannot read a stored value: its codec %s threw %s. Overwrite or remove the entry."
              .formatted(cacheName, value.label(), e.getClass().getName()),
          e);
    }
  }

  /** The name comes from the server, so only an allowed class is ever run. */
  private ValueCodec<?> former(String name) {
    try {
      Class<?> type = Class.forName(name, false, loader).asSubclass(ValueCodec.class);
      allowed.require(type);
      return (ValueCodec<?>) type.getConstructor().newInstance();
    } catch (ReflectiveOperationException | LinkageError | ClassCastException | Refusal e) {
      throw new CacheException(
          "Cache '%s' cannot read a value that another ValueCodec wrote. To read it, keep that class, with a public constructor that takes nothing, and name it in mayfly.redis.allowed-classes."
              .formatted(cacheName),
          e);
    }
  }
}
