package dev.mayfly.redis;

import dev.mayfly.contract.Setup;
import dev.mayfly.contract.StoreContract;
import dev.mayfly.testing.RedisServer;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import javax.cache.CacheManager;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

/** The store contract on a real server, which shares this machine's clock. */
class RedisStoreContractTest extends StoreContract {
  private static RedisServer server;
  private static Jedis admin;

  @RegisterExtension final Instances instances = new Instances();
  private final CacheManager manager = instances.manager(server.uri(), settings());

  @BeforeAll
  static void startServer() {
    server = RedisServer.start();
    admin = Instances.connect(server);
  }

  @AfterAll
  static void stopServer() {
    if (server != null) {
      admin.close();
      server.close();
    }
  }

  String[] settings() {
    return new String[0];
  }

  @Override
  protected CacheManager manager() {
    if (!manager.getCacheNames().iterator().hasNext()) {
      // Each trial counts its entries, which would mean a scan over those of all earlier ones.
      admin.flushAll();
    }
    return manager;
  }

  @Override
  protected long now() {
    return System.currentTimeMillis();
  }

  @Override
  protected void pass(Duration duration) {
    for (long end = now() + duration.toMillis(); now() <= end; ) {
      LockSupport.parkNanos(200_000);
    }
  }

  @Override
  protected boolean supports(Setup setup) {
    return !setup.needsHeap();
  }
}
