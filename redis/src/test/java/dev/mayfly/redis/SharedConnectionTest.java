package dev.mayfly.redis;

import static dev.mayfly.redis.Instances.COUNTS;
import static dev.mayfly.redis.Waiting.eventually;
import static dev.mayfly.redis.Waiting.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Far more threads than cores, whose requests therefore travel together. */
final class SharedConnectionTest {
  private static final int THREADS = 16 + 4 * Runtime.getRuntime().availableProcessors();

  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final Instances instances = new Instances();

  private static <T> List<T> onEveryThread(IntFunction<T> work) {
    return IntStream.range(0, THREADS)
        .mapToObj(thread -> inBackground(() -> work.apply(thread)))
        .toList()
        .stream()
        .map(CompletableFuture::join)
        .toList();
  }

  @Test
  void eachThreadGetsItsOwnRepliesAndKeepsItsInterruption() {
    var cache = instances.cache(server.uri(), COUNTS);

    List<Boolean> stillInterrupted =
        onEveryThread(
            thread -> {
              cache.put("k" + thread, thread * 1000L);
              Thread.currentThread().interrupt();
              for (long n = thread * 1000L; n < thread * 1000L + 200; n++) {
                assertThat(cache.getAndPut("k" + thread, n + 1)).isEqualTo(n);
              }
              return Thread.interrupted();
            });

    assertThat(stillInterrupted).containsOnly(true);
  }

  @Test
  void everyOutcomeIsTrueWhileConnectionsKeepBreaking() throws IOException {
    try (Relay relay = new Relay(server.process())) {
      var cache = instances.cache(relay.uri(), COUNTS);
      var direct = instances.cache(server.uri(), COUNTS);
      Random random = new Random(1);
      relay.requests = text -> random.nextInt(20) > 0;
      relay.replies = text -> random.nextInt(20) > 0;

      List<Integer> failures = onEveryThread(thread -> countChecked(cache, direct, "k" + thread));

      assertThat(failures).anyMatch(count -> count > 0);
    }
  }

  /** Increments, checks each answer against the server, and returns how many calls failed. */
  private static int countChecked(
      MayflyCache<String, Long> cache, MayflyCache<String, Long> direct, String key) {
    int failures = 0;
    long count = 0;
    for (int i = 0; i < 30; i++) {
      try {
        assertThat(cache.increment(key, 1, Lifetime.FOREVER)).isEqualTo(count + 1);
        count++;
      } catch (CacheException e) {
        failures++;
        // A claim waits until the broken one has been committed or ended.
        long found = direct.increment(key, 0, Lifetime.FOREVER);
        boolean uncertain = e.getMessage().contains("may have happened");
        assertThat(found).isBetween(count, uncertain ? count + 1 : count);
        count = found;
      }
    }
    return failures;
  }

  @Test
  void stalledServerEndsQueuedCallsToo() {
    var cache = instances.cache(server.uri(), COUNTS, "redis.timeout=300ms");
    eventually(() -> cache.put("k", 1L));
    server.process().signal("STOP");
    try {
      assertThat(onEveryThread(thread -> catchThrowable(() -> cache.get("k"))))
          .allMatch(CacheException.class::isInstance);
    } finally {
      server.process().signal("CONT");
    }

    eventually(() -> assertThat(onEveryThread(thread -> cache.get("k"))).containsOnly(1L));
  }
}
