package dev.mayfly.hibernate;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.CodecType;
import dev.mayfly.MayflyConfiguration.OnOutage;
import dev.mayfly.MayflyConfiguration.StoreType;
import dev.mayfly.internal.cache.Manager;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;
import org.jspecify.annotations.Nullable;

/** Opens each region's cache, without the settings that would make it serve stale data. */
final class RegionCaches {
  /** Beats {@code defaults}, but not a pattern or a region's own section. */
  private static final MayflyConfiguration<Object, Object> REGION =
      MayflyConfiguration.from(new MutableConfiguration<Object, Object>())
          .withoutNearCache()
          .withoutRefresh()
          .withReadThrough(false)
          .withWriteThrough(false)
          .withCodec(CodecType.BINARY)
          .withOnOutage(OnOutage.FAIL);

  private final CacheManager manager;
  private final OutageRecovery recovery;
  private final List<String> shared = new CopyOnWriteArrayList<>();
  private volatile @Nullable RegionCache timestamps;

  RegionCaches(CacheManager manager, OutageRecovery recovery) {
    this.manager = manager;
    this.recovery = recovery;
  }

  RegionCache forRows(String name) {
    return register(open(name, REGION, Lifetime.of(RowCache.TOMBSTONE_LIFETIME)));
  }

  /** The timestamps say when a result is stale. A broadcast would only drop good ones. */
  RegionCache forQueryResults(String name) {
    return register(open(name, REGION.withBroadcast(false), Lifetime.DEFAULT));
  }

  /** Opens the timestamps, on Redis if any region so far is shared between instances. */
  RegionCache forTimestamps(String name) {
    RegionCache cache =
        open(
            name,
            shared.isEmpty() ? REGION : REGION.withStore(StoreType.REDIS).withBroadcast(false),
            Lifetime.FOREVER);
    refuse(
        cache,
        cache.configuration().getNearCacheMaxEntries().isPresent(),
        "a near cache would hide other instances' changes. Set near-cache.max-entries = none");
    timestamps = cache;
    requireSharedTimestamps();
    return cache;
  }

  private RegionCache register(RegionCache cache) {
    if (cache.isShared()) {
      shared.add(cache.name());
      requireSharedTimestamps();
    }
    return cache;
  }

  private void requireSharedTimestamps() {
    RegionCache cache = timestamps;
    if (cache != null && !shared.isEmpty()) {
      refuse(
          cache,
          !cache.isOnRedis(),
          "on the heap it cannot tell when other instances outdate '%s'. Set store = redis"
              .formatted(shared.get(0)));
    }
  }

  private RegionCache open(
      String name, MayflyConfiguration<Object, Object> wanted, Lifetime tombstoneLifetime) {
    RegionCache cache =
        new RegionCache(MayflyCache.of(createOrGet(name, wanted)), tombstoneLifetime, recovery);
    MayflyConfiguration<?, ?> actual = cache.configuration();
    refuse(
        cache,
        actual.getRefreshAfterWrite().isPresent() || actual.getRefreshAfterFraction().isPresent(),
        "a refresh could replace a soft lock. Set refresh-after-write = none");
    refuse(cache, actual.isReadThrough(), "only Hibernate may fill it. Set read-through = false");
    refuse(
        cache,
        actual.isSnapshotEnabled(),
        "a snapshot would bring back rows that have changed. Set snapshot = false");
    refuseWhatItsCreatorLetIn(cache, wanted);
    return cache;
  }

  /** A cache that the application created before Hibernate asked has inherited all the defaults. */
  private void refuseWhatItsCreatorLetIn(
      RegionCache cache, MayflyConfiguration<Object, Object> wanted) {
    MayflyConfiguration<?, ?> actual = cache.configuration();
    MayflyConfiguration<?, ?> asRegion =
        manager.unwrap(Manager.class).settings().resolve(cache.name(), wanted);
    String reason =
        "the application created it first with %s. Leave creating it to Hibernate, or set %s";
    refuse(
        cache,
        actual.getNearCacheMaxEntries().isPresent() && asRegion.getNearCacheMaxEntries().isEmpty(),
        reason.formatted(
            "a near cache, which shows other instances' commits late",
            "near-cache.max-entries = none"));
    refuse(
        cache,
        cache.isShared() && bypasses(actual) && !bypasses(asRegion),
        reason.formatted(
            "on-outage = bypass, which hides that its rows may be outdated", "on-outage = fail"));
  }

  private static boolean bypasses(MayflyConfiguration<?, ?> configuration) {
    return configuration.getOnOutage().orElse(OnOutage.FAIL) == OnOutage.BYPASS;
  }

  private Cache<Object, Object> createOrGet(
      String name, MayflyConfiguration<Object, Object> wanted) {
    // In this order, because getCache would open a cache that the settings declare without us.
    try {
      return manager.createCache(name, wanted);
    } catch (CacheException e) {
      Cache<Object, Object> existing = manager.getCache(name);
      if (existing == null) {
        throw e;
      }
      return existing;
    }
  }

  private static void refuse(RegionCache cache, boolean harmful, String reason) {
    if (harmful) {
      throw new CacheException(
          "Cache '%s' is a region of Hibernate's, and %s for this cache."
              .formatted(cache.name(), reason));
    }
  }
}
