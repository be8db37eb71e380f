package dev.mayfly.benchmarks;

import dev.mayfly.MayflyCache;
import java.util.stream.IntStream;

/** Tags 100 entries and invalidates them, in a cache whose other entries have tags of their own. */
record Tagging(int entries) implements Workload {
  private static final int TAGGED = 100;

  @Override
  public Fixture open(Contender contender) {
    MayflyCache<Object, Object> cache =
        MayflyCache.of(Caches.open(contender, Setup.of(2L * entries, Feature.TTL)));
    for (int i = TAGGED; i < entries; i++) {
      cache.tagged("group-" + i / TAGGED).put(Data.LONGS.key(i), true);
    }
    Object[] keys = IntStream.range(0, TAGGED).mapToObj(Data.LONGS::key).toArray();
    MayflyCache<Object, Object> tagged = cache.tagged("measured");
    return thread ->
        step -> {
          for (Object key : keys) {
            tagged.put(key, true);
          }
          return cache.invalidateTag("measured") == TAGGED;
        };
  }
}
