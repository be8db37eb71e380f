package dev.mayfly.contract;

import dev.mayfly.testing.TestCaches;
import java.time.Duration;
import javax.cache.CacheManager;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs without a sampler, so that each operation meets the dead entry itself. */
final class HeapStoreContractTest extends StoreContract {
  @RegisterExtension final TestCaches caches = new TestCaches();
  private final CacheManager manager = caches.lazyManager();

  @Override
  protected CacheManager manager() {
    return manager;
  }

  @Override
  protected long now() {
    return caches.clock.millis();
  }

  @Override
  protected void pass(Duration duration) {
    caches.clock.advance(duration);
  }
}
