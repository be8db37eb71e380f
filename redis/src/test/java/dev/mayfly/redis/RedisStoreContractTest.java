package dev.mayfly.redis;

import dev.mayfly.contract.Setup;
import dev.mayfly.contract.StoreContract;
import java.time.Duration;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The store contract on a real server, which shares this machine's clock. */
@Tag("slow")
final class RedisStoreContractTest extends StoreContract {
  @RegisterExtension static final SharedServer server = new SharedServer();

  @RegisterExtension final Instances instances = new Instances();
  private final CacheManager manager = instances.manager(server.uri());

  @Override
  protected CacheManager manager() {
    if (!manager.getCacheNames().iterator().hasNext()) {
      // Each trial counts its entries, which would mean a scan over those of all earlier ones.
      server.admin().flushAll();
    }
    return manager;
  }

  @Override
  protected long now() {
    return System.currentTimeMillis();
  }

  @Override
  protected void pass(Duration duration) {
    Waiting.until(now() + duration.toMillis());
    // The instance's own clock tells when a refresh is due.
    instances.caches.clock.advance(duration);
  }

  @Override
  protected boolean supports(Setup setup) {
    return !setup.needsHeap();
  }
}
