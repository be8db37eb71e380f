package dev.mayfly.redis.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.internal.copy.Serializer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives equal keys one name in every JVM, and unequal keys different names, or refuses.
 *
 * <p>Serialized bytes would not do: they differ with a list's class, a map's capacity and which
 * strings happen to be shared. A name is a {@link KeyDescription} instead, or its digest.
 */
final class KeyNames {
  private static final String DESCRIBED = "o:";
  private static final String DIGESTED = "h:";
  private static final int LONGEST_DESCRIPTION = 200;

  private final String cacheName;
  private final Map<Class<?>, KeyFields> fields = new ConcurrentHashMap<>();
  private final KeyDescription.Tools tools;
  private volatile @Nullable Runnable beforeRenamedKey;

  KeyNames(String cacheName, Function<Object, ?> keyCodec, Serializer serializer) {
    this.cacheName = cacheName;
    tools =
        new KeyDescription.Tools(keyCodec, this::fieldsOf, key -> digest(serializer.toBytes(key)));
  }

  /** Whether the key can be rebuilt from its name alone. */
  static boolean isScalar(String name) {
    return !name.startsWith(DESCRIBED) && !name.startsWith(DIGESTED);
  }

  static boolean mayHideString(String name) {
    return name.startsWith(DESCRIBED + "'") || name.startsWith(DIGESTED);
  }

  /** See {@link Format#beforeRenamedKey}. */
  void beforeRenamedKey(Runnable action) {
    beforeRenamedKey = action;
  }

  String nameOf(Object key) {
    String name = nameAtOnce(key);
    if (name != null) {
      return name;
    }
    Runnable action = beforeRenamedKey;
    if (action != null) {
      action.run();
      beforeRenamedKey = null;
    }
    return nameOf(describe(key));
  }

  /** See {@link Format#nameAtOnce}. */
  @Nullable String nameAtOnce(Object key) {
    String scalar = Scalars.toText(key);
    if (scalar != null) {
      return scalar;
    }
    KeyDescription description = describe(key);
    return description.isRenamed() && beforeRenamedKey != null ? null : nameOf(description);
  }

  /** See {@link Format#presentNameOf}. */
  @Nullable String presentNameOf(String storedName, Object key) {
    try {
      var description = new KeyDescription(key, tools);
      String name = nameOf(description);
      return description.lacksTransient() && !name.equals(storedName) ? null : name;
    } catch (RuntimeException e) {
      return storedName; // It has no name today, or is too damaged for its own equals.
    }
  }

  /**
   * Returns the bytes from which {@link #keyIn} gets a key of this name back.
   *
   * @throws javax.cache.CacheException if there are none
   */
  byte[] bytesOf(
      Object key, String name, Function<Object, byte[]> writer, Function<byte[], Object> reader) {
    byte[] bytes = writer.apply(key);
    if (isNamed(reader.apply(bytes), name)) {
      return bytes;
    }
    KeyDescription description = describe(key);
    TransientFields transients = description.transients();
    if (transients != null) {
      bytes = writer.apply(transients.storedWith(key));
    }
    if (description.isCoded() || isNamed(keyIn(reader.apply(bytes)), name)) {
      return bytes;
    }
    throw new UnnameableKey(key.getClass(), "is another key once it has been stored and read back")
        .explain(cacheName, key);
  }

  /** Returns the key in what was read from a result of {@link #bytesOf}. */
  static Object keyIn(Object stored) {
    return TransientFields.keyIn(stored);
  }

  private boolean isNamed(Object copy, String name) {
    // A copy that has lost a field may make equals, or the key codec, throw.
    return EqualityProbe.holds(() -> nameOf(new KeyDescription(copy, tools)).equals(name));
  }

  private KeyDescription describe(Object key) {
    try {
      return new KeyDescription(key, tools);
    } catch (UnnameableKey e) {
      throw e.explain(cacheName, key);
    }
  }

  private static String nameOf(KeyDescription description) {
    CharSequence text = description.text();
    return text.length() <= LONGEST_DESCRIPTION
        ? DESCRIBED + text
        : DIGESTED + digest(text.toString().getBytes(UTF_8));
  }

  private KeyFields fieldsOf(Class<?> type) {
    KeyFields known = fields.get(type);
    return known != null ? known : fields.computeIfAbsent(type, KeyFields::new);
  }

  private static String digest(byte[] bytes) {
    try {
      byte[] sha256 = MessageDigest.getInstance("SHA-256").digest(bytes);
      return Base64.getUrlEncoder().withoutPadding().encodeToString(sha256);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JVM has SHA-256", e);
    }
  }
}
