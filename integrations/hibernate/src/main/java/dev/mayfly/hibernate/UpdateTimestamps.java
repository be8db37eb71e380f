package dev.mayfly.hibernate;

import static org.hibernate.cache.spi.RegionFactory.DEFAULT_UPDATE_TIMESTAMPS_REGION_UNQUALIFIED_NAME;

import dev.mayfly.Lifetime;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.cache.Cache;
import org.jspecify.annotations.Nullable;

/**
 * When each table and each region last changed, as a {@link Tombstone} that never expires. Nothing
 * is assumed about one that is missing: it counts as changed at the moment it is found missing, so
 * losing one costs only hits.
 */
final class UpdateTimestamps {
  private record Opened(RegionCache cache, StoreClock clock) {}

  private final Supplier<RegionCache> opener;
  private final Set<String> expected = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Opened opened;

  /** Opens the cache on first use, by when the other regions have shown where it belongs. */
  UpdateTimestamps(Supplier<RegionCache> opener) {
    this.opener = opener;
  }

  static boolean isKeptIn(Cache<?, ?> cache) {
    return cache.getName().endsWith(DEFAULT_UPDATE_TIMESTAMPS_REGION_UNQUALIFIED_NAME);
  }

  RegionCache cache() {
    return opened().cache;
  }

  StoreClock clock() {
    return opened().clock;
  }

  private Opened opened() {
    Opened result = opened;
    return result != null ? result : open();
  }

  private synchronized Opened open() {
    Opened result = opened;
    if (result == null) {
      RegionCache cache = opener.get();
      result = new Opened(cache, new StoreClock(cache));
      opened = result;
    }
    return result;
  }

  /** Adds a key for {@link #seed}. */
  void expect(String key) {
    expected.add(key);
  }

  /** Writes the timestamps that are missing, so that the next transaction can already cache. */
  void seed() {
    expected.forEach(this::lastChange);
  }

  /** Whether a transaction that began at {@code start} sees every change to a table or region. */
  boolean isSeenBy(Object key, Moment start) {
    Object last = lastChange(key);
    if (last instanceof Tombstone tombstone) {
      return tombstone.isSeenBy(start);
    }
    if (last != null) {
      cache().invalidate(key, null); // Left by hibernate-jcache, on some instance's own clock.
    }
    return false;
  }

  private @Nullable Object lastChange(Object key) {
    return cache()
        .attempt(entries -> entries.computeIfAbsent(key, Lifetime.FOREVER, this::unknown));
  }

  private @Nullable Tombstone unknown(Object key) {
    Moment now = clock().now();
    return now == null ? null : Tombstone.after(null, now, null);
  }
}
