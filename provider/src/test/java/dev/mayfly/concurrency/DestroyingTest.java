package dev.mayfly.concurrency;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.testing.TestCaches;
import javax.cache.CacheManager;
import javax.cache.expiry.EternalExpiryPolicy;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A {@code destroyCache} that has to wait while a cache opens. */
@Tag(Rig.HEAP)
final class DestroyingTest {
  @RegisterExtension final TestCaches caches = new TestCaches();
  private final CacheManager manager = caches.provider.getCacheManager();
  private final Gate gate = new Gate();

  private Task startOpening(String name) {
    var slow =
        MayflyConfiguration.of(String.class, Long.class)
            .withExpiryPolicy(
                () -> {
                  gate.pass();
                  return new EternalExpiryPolicy();
                });
    return gate.stop(() -> manager.createCache(name, slow));
  }

  @Test
  void destroysTheCacheThatItWaitedFor() {
    Task opening = startOpening("orders");
    Task destroying = Task.start(() -> manager.destroyCache("orders")).settled();

    gate.open();
    opening.join();
    destroying.join();

    assertThat(manager.getCacheNames()).isEmpty();
  }

  @Test
  void failsIfTheManagerClosedWhileItWaited() {
    Task opening = startOpening("orders");
    Task closing = Task.start(manager::close).settled();
    Task destroying = Task.start(() -> manager.destroyCache("other")).settled();

    gate.open();
    opening.join();
    closing.join();

    assertThat(destroying.failure()).isInstanceOf(IllegalStateException.class);
  }
}
