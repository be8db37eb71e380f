package dev.mayfly.examples;

import dev.mayfly.MayflyCachingProvider;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import javax.cache.CacheManager;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a manager of its own, whose clock moves only when the test moves it. */
abstract class FakeTime {
  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
  final CacheManager manager = open(now::get);

  private static CacheManager open(InstantSource clock) {
    var properties = new Properties();
    properties.put("mayfly.time-source", clock);
    return new MayflyCachingProvider().getCacheManager(null, null, properties);
  }

  void advance(Duration time) {
    now.updateAndGet(instant -> instant.plus(time));
  }

  @AfterEach
  void closeManager() {
    manager.close();
  }
}
