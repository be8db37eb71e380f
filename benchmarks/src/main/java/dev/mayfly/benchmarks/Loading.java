package dev.mayfly.benchmarks;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.mayfly.AsyncMayflyCache;
import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Futures and refresh, through Mayfly's own API and through Caffeine's. Each source answers at
 * once.
 */
record Loading(Kind kind, Set<Feature> features) implements Workload {
  static final Duration REFRESH = Setup.LIFETIME.dividedBy(2);

  private static final int ENTRIES = 65_536;

  enum Kind {
    ASYNC_HIT,
    /** On keys that are never asked for again, so that each call loads one and evicts another. */
    ASYNC_LOAD,
    REFRESH_HIT
  }

  static Loading of(Kind kind, Feature... features) {
    return new Loading(kind, Set.of(features));
  }

  @Override
  public Fixture open(Contender contender) {
    long bound = kind == Kind.ASYNC_LOAD ? ENTRIES : 2L * ENTRIES;
    UnaryOperator<Object> get =
        contender == Contender.MAYFLY ? mayfly(bound) : caffeine(new Setup(bound, features));
    for (int i = 0; i < ENTRIES; i++) {
      Object unused = get.apply(Data.LONGS.key(i * 40_503 & (ENTRIES - 1)));
    }
    return thread -> {
      if (kind == Kind.ASYNC_LOAD) {
        return step -> get.apply(((thread + 1L) << Integer.SIZE) + step);
      }
      Object[] keys =
          Arrays.stream(Traffic.ZIPF.sequence(ENTRIES, thread)).mapToObj(Data.LONGS::key).toArray();
      return step -> get.apply(keys[step & (keys.length - 1)]);
    };
  }

  private UnaryOperator<Object> mayfly(long bound) {
    if (kind == Kind.REFRESH_HIT) {
      var setup = new Setup(bound, features).plus(Feature.READ_THROUGH, Feature.REFRESH);
      return Caches.open(Contender.MAYFLY, setup)::get;
    }
    AsyncMayflyCache<Object, Object> cache =
        MayflyCache.of(Caches.open(Contender.MAYFLY, new Setup(bound, features))).async();
    return key -> cache.computeIfAbsent(key, Lifetime.DEFAULT, it -> completedFuture(it)).join();
  }

  private UnaryOperator<Object> caffeine(Setup setup) {
    if (kind == Kind.REFRESH_HIT) {
      LoadingCache<Object, Object> cache =
          Caches.nativeCaffeine(setup).refreshAfterWrite(REFRESH).build(key -> key);
      return cache::get;
    }
    AsyncCache<Object, Object> cache = Caches.nativeCaffeine(setup).buildAsync();
    return key -> cache.get(key, (it, executor) -> completedFuture(it)).join();
  }
}
