package dev.mayfly.redis.client;

import dev.mayfly.internal.config.RedisSettings;
import dev.mayfly.internal.store.Daemons;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** One manager's way to its servers. It connects on first use, and again after any fault. */
public final class Servers {
  /** Cloud services end a connection whose token has expired, unless it has shown a newer one. */
  private static final Duration LOGIN_CHECK = Duration.ofSeconds(30);

  private final ExecutorService workers;
  private final Connector connector;
  private final Dispatcher dispatcher;
  private final Invalidations invalidations;
  private final SpinWait spinWait = new SpinWait();

  public Servers(RedisSettings settings, ClassLoader loader) {
    Address address = new Address(settings);
    workers = Executors.newCachedThreadPool(new Daemons("redis-worker", loader));
    connector = new Connector(address, settings.timeout(), LOGIN_CHECK, workers, loader);
    dispatcher = new Dispatcher(address, connector, settings.timeout().toNanos(), workers, loader);
    invalidations = new Invalidations(dispatcher, loader);
  }

  public Client clientFor(String cacheName) {
    return new Client(dispatcher, spinWait, cacheName, dispatcher.timeoutNanos);
  }

  public Invalidations invalidations() {
    return invalidations;
  }

  /** Ends every connection and thread. Calls in flight fail at once. */
  public void close() {
    dispatcher.close();
    invalidations.close();
    connector.close();
    workers.shutdownNow();
  }
}
