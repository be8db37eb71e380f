package dev.mayfly.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.proxy.ProxyManager;
import io.github.bucket4j.grid.jcache.Bucket4jJCache;
import java.time.Duration;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

final class Bucket4jTest {
  private static final BucketConfiguration THOUSAND_A_DAY =
      BucketConfiguration.builder()
          .addLimit(limit -> limit.capacity(1000).refillIntervally(1000, Duration.ofDays(1)))
          .build();

  private final CacheManager manager = Caching.getCachingProvider().getCacheManager();
  private final Cache<String, byte[]> cache =
      manager.createCache("buckets", new MutableConfiguration<>());
  private final ProxyManager<String> buckets =
      Bucket4jJCache.entryProcessorBasedBuilder(cache).build();

  @AfterEach
  void closeManager() {
    manager.close();
  }

  @Test
  void concurrentCallersGetExactlyTheCapacity() {
    long granted =
        IntStream.range(0, 4000).parallel().filter(i -> bucketOf("ada").tryConsume(1)).count();

    assertThat(granted).isEqualTo(1000);
    assertThat(bucketOf("bob").getAvailableTokens()).isEqualTo(1000);
  }

  @Test
  void removedBucketStartsFull() {
    bucketOf("ada").tryConsumeAsMuchAsPossible();

    buckets.removeProxy("ada");

    assertThat(buckets.getProxyConfiguration("ada")).isEmpty();
    assertThat(bucketOf("ada").getAvailableTokens()).isEqualTo(1000);
  }

  private Bucket bucketOf(String user) {
    return buckets.getProxy(user, () -> THOUSAND_A_DAY);
  }
}
