package dev.mayfly.corpus;

import static org.assertj.core.api.Assertions.assertThat;

import com.shop.QuoteDesk;
import com.shop.Quotes;
import dev.mayfly.spring.MayflyAutoConfiguration;
import dev.mayfly.testing.RedisServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.EnableCaching;

@Timeout(60)
final class SuspendingFunctionsTest {
  @AutoClose private static final RedisServer SERVER = RedisServer.start();

  @EnableCaching
  static final class Caching {}

  private final ExecutorService loop = Executors.newSingleThreadExecutor();

  @AfterEach
  void stopLoop() {
    loop.shutdownNow();
  }

  private static ApplicationContextRunner runner(String store) {
    return new ApplicationContextRunner()
        .withUserConfiguration(Caching.class, Quotes.class)
        .withConfiguration(AutoConfigurations.of(MayflyAutoConfiguration.class))
        .withPropertyValues(
            "mayfly.redis.uri=" + SERVER.uri(),
            "mayfly.redis.timeout=5m",
            "mayfly.defaults.store=" + store);
  }

  @ParameterizedTest
  @ValueSource(strings = {"heap", "redis"})
  void annotationsApplyToTheResultOfASuspendingFunction(String store) {
    runner(store)
        .run(
            context -> {
              QuoteDesk desk = new QuoteDesk(context.getBean(Quotes.class), loop);

              assertThat(desk.find(1, "first").join()).isEqualTo("first");
              assertThat(desk.findOnce(1, "second").join()).isEqualTo("first");
              desk.withdraw("first").join();
              assertThat(desk.findOnce(1, null).join()).isNull();
              assertThat(desk.find(1, "third").join()).isNull();
              desk.save(1, "saved").join();
              assertThat(desk.find(1, "fourth").join()).isEqualTo("saved");
              desk.delete(1).join();
              assertThat(desk.stream(1, "fifth").join()).containsExactly("fifth", "fifth");
              assertThat(desk.stream(1, "sixth").join()).containsExactly("fifth", "fifth");
            });
  }

  @Test
  void noneKeepsItsThreadWhileTheServerIsFrozen() {
    runner("redis")
        .run(
            context -> {
              QuoteDesk desk = new QuoteDesk(context.getBean(Quotes.class), loop);
              desk.delete(0).join();
              List<CompletableFuture<?>> calls;
              SERVER.signal("STOP");
              try {
                calls =
                    List.of(
                        desk.find(11, "quote"),
                        desk.findOnce(12, "quote"),
                        desk.stream(13, "quote"),
                        desk.save(14, "quote"),
                        desk.delete(15),
                        desk.withdraw("other"));
                // A function's body and its writes each take a later turn of the loop.
                for (int turn = 0; turn < 10; turn++) {
                  loop.submit(() -> {}).get(30, TimeUnit.SECONDS);
                }

                assertThat(calls).noneMatch(CompletableFuture::isDone);
              } finally {
                SERVER.signal("CONT");
              }
              calls.forEach(CompletableFuture::join);
            });
  }
}
