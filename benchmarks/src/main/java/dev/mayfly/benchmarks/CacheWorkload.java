package dev.mayfly.benchmarks;

import dev.mayfly.MayflyCache;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;
import javax.cache.Cache;

/** One operation, repeated on a cache that starts with {@code entries} entries. */
record CacheWorkload(
    Operation operation, Set<Feature> features, int entries, Data data, Traffic traffic)
    implements Workload {
  private static final int VALUES = 256;
  private static final long PRIME = 1_000_003;

  /** Returns the base point, from which the other rows vary one thing. */
  static CacheWorkload repeat(Operation operation, Feature... features) {
    return new CacheWorkload(operation, Set.of(features), 65_536, Data.LONGS, Traffic.ZIPF);
  }

  CacheWorkload with(int entries) {
    return new CacheWorkload(operation, features, entries, data, traffic);
  }

  CacheWorkload with(Data data) {
    return new CacheWorkload(operation, features, entries, data, traffic);
  }

  CacheWorkload with(Traffic traffic) {
    return new CacheWorkload(operation, features, entries, data, traffic);
  }

  private Setup setup() {
    if (features.contains(Feature.BY_VALUE) || features.contains(Feature.REDIS)) {
      return new Setup(Setup.UNBOUNDED, features);
    }
    return new Setup(traffic == Traffic.OVERFLOWING ? entries : 2L * entries, features);
  }

  @Override
  public Fixture open(Contender contender) {
    Cache<Object, Object> cache = Caches.open(contender, setup());
    Cache<Object, Object> filled =
        features.contains(Feature.TAGGED) ? MayflyCache.of(cache).tagged("tag") : cache;
    Object[] values = IntStream.range(0, VALUES).mapToObj(data::value).toArray();
    Fixture fixture =
        new Fixture() {
          @Override
          public Call callFor(int thread) {
            // Equal to the stored keys but not the same objects, like those of a request.
            Object[] keys =
                Arrays.stream(traffic.sequence(entries, thread)).mapToObj(data::key).toArray();
            return new Caller(cache, operation, keys, values);
          }

          @Override
          public void refill() {
            // Out of order, so that the popular entries are not neighbours in memory.
            for (int i = 0; i < entries; i++) {
              filled.put(data.key((int) (i * PRIME % entries)), values[0]);
            }
          }
        };
    fixture.refill();
    return fixture;
  }
}
