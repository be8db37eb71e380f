package dev.mayfly.redis;

import static dev.mayfly.redis.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.cache.MethodCache;
import java.util.stream.Stream;
import javax.cache.CacheManager;

/** An instance whose caches broadcast. */
final class Member {
  final CacheManager manager;
  final MayflyCache<Object, Object> cache;
  private final MayflyCache<Object, Object> markers;

  Member(Instances instances, String uri, String... settings) {
    this(instances, uri, Instances.UNTYPED, settings);
  }

  Member(
      Instances instances,
      String uri,
      MayflyConfiguration<Object, Object> configuration,
      String... settings) {
    // No lease lapses because the machine is busy.
    var own = Stream.of("defaults.store=heap", "defaults.broadcast=true", "redis.lease=1h");
    manager =
        instances.manager(uri, Stream.concat(own, Stream.of(settings)).toArray(String[]::new));
    cache = MayflyCache.of(manager.createCache("orders", configuration));
    markers = MayflyCache.of(manager.createCache("markers", Instances.UNTYPED));
  }

  /** Caches "old" under each key, as a miss would. */
  void fill(Object... keys) {
    for (Object key : keys) {
      cache.computeIfAbsent(key, Lifetime.DEFAULT, absent -> "old");
    }
  }

  /** Returns once this instance has applied all that another has done so far. */
  void hear(Member other) {
    // The first marker may share its round trip with what came before, but the second cannot.
    for (int marker = 0; marker < 2; marker++) {
      eventually(
          () -> {
            markers.putIfAbsent("marker", true);
            assertThat(markers.containsKey("marker")).isTrue();
          });
      other.markers.remove("marker");
      eventually(() -> assertThat(markers.containsKey("marker")).isFalse());
    }
  }

  /** What the health check reports. */
  boolean isAvailable() {
    return MethodCache.of(cache).isAvailable();
  }

  void awaitAvailable(boolean expected) {
    eventually(() -> assertThat(isAvailable()).isEqualTo(expected));
  }

  void awaitMiss(Object key) {
    eventually(() -> assertThat(cache.get(key)).isNull());
  }
}
