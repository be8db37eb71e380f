package dev.mayfly.cdi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.testing.RedisServer;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import java.net.URI;
import java.time.DayOfWeek;
import java.util.Properties;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.annotation.CacheResult;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

final class OnRedisTest extends WeldFixture {
  @AutoClose private static RedisServer server;

  @BeforeAll
  static void startServer() {
    server = RedisServer.start();
  }

  @ApplicationScoped
  static class Managers {
    @Produces
    @ApplicationScoped
    CacheManager open() {
      var settings = new Properties();
      settings.put("mayfly.defaults.store", "redis");
      settings.put("mayfly.redis.uri", server.uri());
      settings.put("mayfly.redis.timeout", "30s");
      return Caching.getCachingProvider().getCacheManager(URI.create("shared"), null, settings);
    }

    void close(@Disposes CacheManager manager) {
      manager.close();
    }
  }

  @ApplicationScoped
  static class Tickets {
    private int issued;

    @CacheResult(cacheName = "tickets")
    public int of(String customer, DayOfWeek day) {
      return ++issued;
    }
  }

  @Test
  void keyOfSeveralArgumentsNeedsNoAllowListing() {
    Tickets tickets = start(Tickets.class, Managers.class);

    assertThat(tickets.of("Ann", DayOfWeek.MONDAY)).isEqualTo(1);
    assertThat(tickets.of("Ann", DayOfWeek.FRIDAY)).isEqualTo(2);
    assertThat(tickets.of("Ann", DayOfWeek.MONDAY)).isEqualTo(1);
  }
}
