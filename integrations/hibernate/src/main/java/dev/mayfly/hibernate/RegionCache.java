package dev.mayfly.hibernate;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.StoreType;
import dev.mayfly.MayflyEntry;
import dev.mayfly.StoreUnavailableException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import javax.cache.CacheException;
import javax.cache.processor.MutableEntry;
import org.jspecify.annotations.Nullable;

/**
 * A region's cache, behind calls that never fail Hibernate's work. A read or a fill that fails is a
 * miss. An invalidation that fails becomes a coarser one: of the key, of the cache, or, through
 * {@link OutageRecovery}, of all shared caches.
 */
final class RegionCache {
  /** Gives the tombstone that follows a key's present value. */
  private interface Step {
    Tombstone next(@Nullable Object present, Moment now);
  }

  private static final System.Logger LOGGER = System.getLogger("dev.mayfly");

  private final MayflyCache<Object, Object> entries;
  private final MayflyConfiguration<?, ?> configuration;
  private final Lifetime tombstoneLifetime;
  private final OutageRecovery recovery;
  private final boolean onRedis;
  private final boolean shared;
  private final GroupCommit<Step, Moment> groups = new GroupCommit<>(this::write);
  private final AtomicBoolean warned = new AtomicBoolean();

  @SuppressWarnings("unchecked") // JCache asks for a generic class's literal.
  RegionCache(
      MayflyCache<Object, Object> entries, Lifetime tombstoneLifetime, OutageRecovery recovery) {
    this.entries = entries;
    this.tombstoneLifetime = tombstoneLifetime;
    this.recovery = recovery;
    configuration = entries.getConfiguration(MayflyConfiguration.class);
    onRedis = configuration.getStore() == StoreType.REDIS;
    shared = onRedis || configuration.isBroadcastEnabled();
    if (shared) {
      recovery.watch(entries);
    }
  }

  String name() {
    return entries.getName();
  }

  MayflyConfiguration<?, ?> configuration() {
    return configuration;
  }

  boolean isOnRedis() {
    return onRedis;
  }

  /** Whether other instances' writes reach this cache. */
  boolean isShared() {
    return shared;
  }

  /** Reads or fills, and returns null if that cannot be done now. */
  <T> @Nullable T attempt(Function<MayflyCache<Object, Object>, @Nullable T> call) {
    try {
      return isReadable() ? call.apply(entries) : null;
    } catch (CacheException e) {
      report(e);
      return null;
    }
  }

  /** Not through {@link #attempt}, whose call site sees too many functions to be inlined. */
  @Nullable Object get(Object key) {
    try {
      return isReadable() ? entries.get(key) : null;
    } catch (CacheException e) {
      report(e);
      return null;
    }
  }

  private boolean isReadable() {
    return !shared || recovery.allowsReads();
  }

  ReentrantSoftLock lock(Object key) {
    return new ReentrantSoftLock(bury(key, Tombstone::locking));
  }

  /** Records that what the key stands for has changed, and releases a lock if one is given. */
  void invalidate(Object key, @Nullable Moment released) {
    bury(key, (present, now) -> Tombstone.after(present, now, released));
  }

  private @Nullable Moment bury(Object key, Step step) {
    return onRedis ? groups.write(key, step) : write(key, List.of(step));
  }

  private @Nullable Moment write(Object key, List<Step> steps) {
    if (shared && !recovery.allowsWrites()) {
      return null;
    }
    try {
      return entries.invoke(
          key,
          (entry, unused) -> {
            Object value = entry.getValue();
            Moment now = StoreClock.now(entry);
            for (Step step : steps) {
              value = step.next(value, now);
            }
            set(entry, Objects.requireNonNull(value), tombstoneLifetime);
            return now;
          });
    } catch (StoreUnavailableException e) {
      recovery.begin(e);
    } catch (CacheException e) {
      report(e);
      remove(key);
    }
    return null;
  }

  static void set(MutableEntry<Object, Object> entry, Object value, Lifetime lifetime) {
    entry.setValue(value);
    entry.unwrap(MayflyEntry.class).setLifetime(lifetime);
  }

  private void remove(Object key) {
    try {
      entries.remove(key);
    } catch (CacheException e) {
      clear();
    }
  }

  void clear() {
    if (shared && !recovery.allowsWrites()) {
      return;
    }
    try {
      entries.clear();
    } catch (CacheException e) {
      if (!shared) {
        throw e;
      }
      recovery.begin(e);
    }
  }

  private void report(CacheException cause) {
    if (cause instanceof StoreUnavailableException) {
      recovery.begin(cause);
    } else if (!warned.getAndSet(true)) {
      LOGGER.log(
          Level.WARNING,
          "Cache '%s' could not hold one of Hibernate's entries. Such entries come from the database each time, and this is logged once."
              .formatted(name()),
          cause);
    }
  }
}
