package dev.mayfly.testing;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyCachingProvider;
import java.net.URI;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import javax.cache.CacheManager;
import javax.cache.configuration.Configuration;
import javax.cache.spi.CachingProvider;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Opens managers and caches on one fake clock, and closes them after each test. Keep it in a field
 * marked {@code @RegisterExtension}.
 */
public final class TestCaches implements AfterEachCallback {
  public final FakeClock clock = new FakeClock();
  public final CachingProvider provider = new MayflyCachingProvider();

  /** Opens a new manager, with settings such as {@code mayfly.hz}. */
  public CacheManager manager(Map<String, String> settings) {
    Properties properties = clock.properties();
    properties.putAll(settings);
    return provider.getCacheManager(URI.create("test-" + UUID.randomUUID()), null, properties);
  }

  /** Opens a new manager without a sampler, so that only the test's own calls reclaim entries. */
  public CacheManager lazyManager() {
    return manager(Map.of("mayfly.hz", "0"));
  }

  /** Creates a cache named "orders" in a {@link #lazyManager} of its own. */
  public <K, V> MayflyCache<K, V> create(Configuration<K, V> configuration) {
    return MayflyCache.of(lazyManager().createCache("orders", configuration));
  }

  @Override
  public void afterEach(ExtensionContext context) {
    provider.close();
  }
}
