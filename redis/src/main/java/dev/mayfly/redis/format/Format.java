package dev.mayfly.redis.format;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.binary.Refusal;
import dev.mayfly.internal.config.RedisSettings;
import dev.mayfly.internal.copy.Copier;
import dev.mayfly.internal.copy.Serializer;
import dev.mayfly.internal.store.Codec;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Turns one cache's keys into names and its values into {@link Records records}, and back.
 *
 * <p>Bytes that do not fit this JVM's classes count as absent, so that two versions of an
 * application can share a cache. Bytes that the settings forbid are an error for whoever asks for
 * the value, since only a change of settings will help.
 */
public final class Format<K, V> implements Codec<K, V> {
  private static final System.Logger LOG = System.getLogger("dev.mayfly");

  private final String cacheName;
  private final Class<K> keyType;
  private final Class<V> valueType;
  private final Limits limits;
  private final Encodings encodings;
  private final Copier<K, V> copier;
  private final KeyNames names;
  private final AtomicBoolean warned = new AtomicBoolean();

  public Format(
      String cacheName,
      MayflyConfiguration<K, V> configuration,
      RedisSettings settings,
      Function<Object, ?> keyCodec,
      ClassLoader loader) {
    this.cacheName = cacheName;
    keyType = configuration.getKeyType();
    valueType = configuration.getValueType();
    var allowed =
        new AllowedClasses(cacheName, settings.allowedClasses(), List.of(keyType, valueType));
    limits = new Limits(cacheName, allowed, settings.maxValueBytes());
    encodings = new Encodings(configuration, loader, limits);
    copier = new Copier<>(cacheName, loader);
    names = new KeyNames(cacheName, keyCodec, new Serializer(cacheName, loader, allowed));
  }

  public String nameOf(K key) {
    return fitting(names.nameOf(key));
  }

  /** Returns null where {@link #nameOf} would first run the action for renamed keys. */
  public @Nullable String nameAtOnce(K key) {
    String name = names.nameAtOnce(key);
    return name == null ? null : fitting(name);
  }

  private String fitting(String name) {
    limits.requireFits(name.length(), "key");
    return name;
  }

  /**
   * Sets what runs before {@link #nameOf} names a key whose name 0.1.0 may have got wrong, until it
   * has returned once.
   */
  public void beforeRenamedKey(Runnable action) {
    names.beforeRenamedKey(action);
  }

  /** Whether any of the cache's keys can be a string. */
  public boolean admitsStrings() {
    return keyType.isAssignableFrom(String.class);
  }

  /** Whether a name may be that of a string with a lone surrogate, which UTF-8 cannot spell. */
  public static boolean mayHideString(String name) {
    return KeyNames.mayHideString(name);
  }

  /** Whether a key's name says it all, as that of a string or a number does. */
  public static boolean isScalar(Object key) {
    return Scalars.toText(key) != null;
  }

  /** Whether the record of an entry with this name holds its key. */
  public static boolean holdsKey(String name) {
    return !KeyNames.isScalar(name);
  }

  /**
   * Returns the name under which an entry belongs, which is its own if this JVM cannot tell, or
   * null if its key was stored without a part that counts.
   */
  public @Nullable String presentNameOf(String name, byte[] record) {
    try {
      K key = keyOf(name, record);
      return key == null ? name : names.presentNameOf(name, key);
    } catch (Refusal e) {
      return name;
    }
  }

  @Override
  public Object encode(V value) {
    byte[] record = encodings.recordOf(value);
    limits.requireFits(record.length - Records.letterIndex(record) - 2, "value");
    return new Value(record, null);
  }

  /** Returns what a record must hold of its key, which is nothing if the name says it all. */
  public byte[] bytesOf(K key, String name) {
    return KeyNames.isScalar(name)
        ? new byte[0]
        : names.bytesOf(key, name, encodings::bytesOfKey, this::readKey);
  }

  /** Returns what the server is to hold for results of {@link #bytesOf} and {@link #encode}. */
  public byte[] recordOf(byte[] key, Object stored) {
    return recordOf(key, stored, 0, List.of());
  }

  /**
   * Returns a record with these tags and this time of refresh, whatever {@code stored} was read
   * with.
   *
   * @param refreshAt Unix time in milliseconds, or 0 for never
   */
  public byte[] recordOf(byte[] key, Object stored, long refreshAt, List<String> tags) {
    return Records.withHeader(((Format<?, ?>.Value) stored).record, refreshAt, tags, key);
  }

  @Override
  @SuppressWarnings("unchecked") // Checked when the record was read.
  public V decode(Object stored) {
    return (V) ((Stored) stored).value();
  }

  @Override
  public K copyKey(K key) {
    return copier.copyKey(key);
  }

  /** Returns the value in a server's reply, or null if it has none that fits this JVM's classes. */
  public @Nullable Stored read(@Nullable Object reply) {
    if (!(reply instanceof byte[] record)) {
      return null;
    }
    try {
      Object value = ifReadable(() -> valueIn(record));
      return value == null ? null : new Value(record, value);
    } catch (Refusal e) {
      // Only a call that wants the value need fail. Others can still replace or remove it.
      return unread(record);
    }
  }

  /** Returns a value that is read, and may fail, only when somebody asks for it. */
  public Stored unread(byte[] record) {
    return new Value(record, null);
  }

  /** Returns an entry's key, or null if it does not fit this JVM's classes. */
  public @Nullable K keyOf(String name, byte[] record) {
    return ifReadable(() -> keyFrom(name, holdsKey(name) ? Records.keyIn(record) : new byte[0]));
  }

  /** Reverses {@link #nameOf} and {@link #bytesOf}, and throws if this JVM cannot. */
  public K keyFrom(String name, byte[] bytes) {
    return keyType.cast(
        KeyNames.isScalar(name)
            ? Scalars.parse(name.charAt(0), name.substring(2))
            : KeyNames.keyIn(readKey(bytes)));
  }

  private Object readKey(byte[] bytes) {
    limits.requireFits(bytes.length, "key");
    return encodings.keyIn(bytes);
  }

  private V valueIn(byte[] record) {
    int letterIndex = Records.letterIndex(record);
    Records.check(record);
    limits.requireFits(record.length - letterIndex - 2, "value");
    return valueType.cast(encodings.valueIn(record, letterIndex));
  }

  private <T> @Nullable T ifReadable(Supplier<T> reading) {
    try {
      return explained(reading);
    } catch (Refusal e) {
      throw e;
    } catch (CacheException e) {
      if (!warned.getAndSet(true)) {
        LOG.log(
            Level.WARNING,
            e.getMessage()
                + " Such entries count as absent, as is usual while two versions of an application"
                + " share a cache. This is logged once.");
      }
      return null;
    }
  }

  private <T> T explained(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (IllegalArgumentException | IndexOutOfBoundsException | ClassCastException e) {
      // Without the cause, which may quote the value.
      throw new CacheException(
          "Cache '%s' cannot read a stored entry: it does not map a %s to a %s in Mayfly's format. Overwrite or remove the entry."
              .formatted(cacheName, keyType.getTypeName(), valueType.getTypeName()));
    }
  }

  private final class Value implements Stored {
    private final byte[] record;

    /** The copy that {@link #read} made, for the first to ask. Only its caller's thread sees it. */
    private @Nullable Object spare;

    Value(byte[] record, @Nullable Object spare) {
      this.record = record;
      this.spare = spare;
    }

    @Override
    public Object value() {
      Object value = spare;
      spare = null;
      return value != null ? value : explained(() -> valueIn(record));
    }

    @Override
    public long refreshAt() {
      return explained(() -> Records.refreshAtIn(record));
    }

    @Override
    public List<String> tags() {
      return explained(() -> Records.tagsIn(record));
    }
  }
}
