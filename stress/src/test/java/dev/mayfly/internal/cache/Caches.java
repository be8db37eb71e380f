package dev.mayfly.internal.cache;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyCachingProvider;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.store.StoreFactory;

/** Builds a real cache on a test's store, cheaply enough to do so for every interleaving. */
public final class Caches {
  private static final Manager MANAGER = (Manager) new MayflyCachingProvider().getCacheManager();

  private Caches() {}

  public static <K, V> MayflyCache<K, V> open(
      MayflyConfiguration<K, V> configuration, StoreFactory stores) {
    return new CacheLifecycle<>(MANAGER, "stress", configuration, stores).root;
  }
}
