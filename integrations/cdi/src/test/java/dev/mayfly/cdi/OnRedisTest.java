package dev.mayfly.cdi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.StoreUnavailableException;
import dev.mayfly.testing.RedisServer;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import java.net.URI;
import java.time.DayOfWeek;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.Executors;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResult;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

final class OnRedisTest extends WeldFixture {
  @AutoClose private static RedisServer server;

  private static final Map<String, String> overrides = new HashMap<>();

  @BeforeEach
  void forgetOverrides() {
    overrides.clear();
  }

  record Seat(int row) {}

  static final class Visitor {
    String name = "Ann";
  }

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
      settings.put("mayfly.redis.namespace", UUID.randomUUID().toString());
      settings.put("mayfly.redis.allowed-classes", List.of(Seat.class.getName()));
      settings.putAll(overrides);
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

    @CacheResult(cacheName = "tickets")
    public int of(@CacheKey Object customer, @CacheKey Seat seat, Runnable meanwhile) {
      elsewhere(Executors.callable(meanwhile));
      return ++issued;
    }

    @CacheRemove(cacheName = "tickets")
    public void cancel(Object customer, Seat seat) {}

    @CacheRemoveAll(cacheName = "tickets")
    public void cancelAll() {}
  }

  @Test
  void keyOfSeveralArgumentsNeedsNoAllowListing() {
    Tickets tickets = start(Tickets.class, Managers.class);

    assertThat(tickets.of("Ann", DayOfWeek.MONDAY)).isEqualTo(1);
    assertThat(tickets.of("Ann", DayOfWeek.FRIDAY)).isEqualTo(2);
    assertThat(tickets.of("Ann", DayOfWeek.MONDAY)).isEqualTo(1);
  }

  @Test
  void keyWithAUsersClassNeedsOnlyThatAllowed() {
    Tickets tickets = start(Tickets.class, Managers.class);

    assertThat(tickets.of("Ann", new Seat(1), () -> {})).isEqualTo(1);
    assertThat(tickets.of("Ann", new Seat(2), () -> {})).isEqualTo(2);
    assertThat(tickets.of("Ann", new Seat(1), () -> {})).isEqualTo(1);
    assertThat(cache("tickets")).hasSize(2);
  }

  @Test
  void resultThatARemovalOvertookIsNotStored() {
    Tickets tickets = start(Tickets.class, Managers.class);

    tickets.of("Ann", new Seat(1), () -> tickets.cancel("Ann", new Seat(1)));

    assertThat(cache("tickets")).isEmpty();
  }

  @Test
  void keyThatCannotBeNamedFailsNoMethod() {
    Tickets tickets = start(Tickets.class, Managers.class);
    Object comparedByIdentity = new Visitor();

    assertThat(tickets.of(comparedByIdentity, new Seat(1), () -> {})).isEqualTo(1);
    tickets.cancel(comparedByIdentity, new Seat(1));
    assertThat(tickets.of(comparedByIdentity, new Seat(1), () -> {})).isEqualTo(2);
  }

  private static void loseTheServer() {
    overrides.put("mayfly.redis.uri", "redis://" + RedisServer.HOST + ":" + RedisServer.freePort());
    overrides.put("mayfly.redis.timeout", "100ms");
  }

  @Test
  void outageFailsNoMethod() {
    loseTheServer();
    Tickets tickets = start(Tickets.class, Managers.class);

    assertThat(tickets.of("Ann", DayOfWeek.MONDAY)).isEqualTo(1);
    tickets.cancel("Ann", new Seat(1));
    tickets.cancelAll();
    assertThat(tickets.of("Ann", DayOfWeek.MONDAY)).isEqualTo(2);
  }

  @Test
  void outageReachesTheCallerWhoAskedForThat() {
    loseTheServer();
    overrides.put("mayfly.defaults.on-outage", "fail");
    Tickets tickets = start(Tickets.class, Managers.class);

    assertThatThrownBy(() -> tickets.of("Ann", DayOfWeek.MONDAY))
        .isInstanceOf(StoreUnavailableException.class);
  }
}
