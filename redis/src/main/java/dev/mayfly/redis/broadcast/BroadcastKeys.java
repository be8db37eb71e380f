package dev.mayfly.redis.broadcast;

import dev.mayfly.redis.format.Format;
import java.lang.System.Logger.Level;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Carries one cache's keys between instances. A heap cache takes any key, so none is refused: one
 * that cannot travel whole is found by its name, and one without a name stands for all its like.
 */
final class BroadcastKeys<K> {
  private static final System.Logger LOG = System.getLogger("dev.mayfly");

  private final String cacheName;
  private final Format<K, ?> format;
  private final AtomicBoolean warnedOfName = new AtomicBoolean();
  private final AtomicBoolean warnedOfBytes = new AtomicBoolean();

  BroadcastKeys(String cacheName, Format<K, ?> format) {
    this.cacheName = cacheName;
    this.format = format;
  }

  /** Reads the key at once, since its caller may change it afterwards. */
  void send(K key, Outbox outbox) {
    String name = nameOf(key);
    if (name == null) {
      outbox.add(Invalidation.OBJECT_KEYS);
    } else {
      outbox.add(new Invalidation(Invalidation.Kind.KEY, name), bytesOf(key, name));
    }
  }

  /** Returns what the key is called in every JVM, or null if nothing. */
  @Nullable String nameOf(K key) {
    try {
      return format.nameOf(key);
    } catch (RuntimeException e) {
      warn(warnedOfName, "drop all keys but strings and numbers for a key that has no name", e);
      return null;
    }
  }

  private byte[] bytesOf(K key, String name) {
    try {
      return format.bytesOf(key, name);
    } catch (RuntimeException e) {
      warn(warnedOfBytes, "search all their keys for one that they cannot read", e);
      return Message.NO_BYTES;
    }
  }

  /** Returns a key that finds the entry with this name, or null if there is no such shortcut. */
  @Nullable K keyFrom(String name, byte[] bytes) {
    try {
      K key = format.keyFrom(name, bytes);
      // A key codec can name a key that equals no copy of itself.
      boolean finds =
          !Format.holdsKey(name)
              || (name.equals(nameOf(key)) && key.equals(format.keyFrom(name, bytes)));
      return finds ? key : null;
    } catch (RuntimeException | LinkageError e) {
      // The sender has warned, unless it is another version of the application.
      return null;
    }
  }

  private void warn(AtomicBoolean warned, String consequence, RuntimeException cause) {
    if (!warned.getAndSet(true)) {
      LOG.log(
          Level.WARNING,
          "The other instances of cache '%s' %s. This is logged once: %s"
              .formatted(
                  cacheName,
                  consequence,
                  cause instanceof CacheException
                      ? cause.getMessage()
                      : cause.getClass().getName()));
    }
  }
}
