package dev.mayfly.redis;

import static dev.mayfly.redis.Instances.COUNTS;
import static dev.mayfly.redis.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.testing.RecordingSource;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.cache.Cache;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

/** What becomes of tickets and leases whose holder, or whose field on the server, has gone. */
final class LeasesTest {
  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final Instances instances = new Instances();

  private final Jedis admin = server.admin();

  private void evictLeases() {
    assertThat(admin.del(admin.keys("*:control:*").toArray(String[]::new))).isEqualTo(1);
  }

  @Test
  void loadWhoseTicketIsEvictedAnswersItsCallerAndStoresNothing() {
    var cache = instances.cache(server.uri(), COUNTS);

    Long value =
        cache.computeIfAbsent(
            "k",
            Lifetime.DEFAULT,
            key -> {
              evictLeases();
              return 1L;
            });

    assertThat(value).isEqualTo(1);
    assertThat(admin.dbSize()).isZero();
  }

  @Test
  void soDoesOneWhoseClaimIsEvictedWhileItsWriterRuns() {
    var source =
        new RecordingSource<String, Long>(key -> null) {
          @Override
          public void write(Cache.Entry<? extends String, ? extends Long> entry) {
            evictLeases();
          }
        };
    var cache = instances.cache(server.uri(), source.behind(COUNTS));

    assertThat(cache.computeIfAbsent("k", Lifetime.DEFAULT, key -> 1L)).isEqualTo(1);
    assertThat(admin.dbSize()).isZero();
  }

  @Test
  void thoseOfAKilledProcessGoAsOtherKeysOfTheirBucketAreLoaded() {
    var cache = instances.cache(server.uri(), COUNTS, "redis.namespace=shop");
    String control = "shop:v1:control:{orders:0}";
    long longAgo = System.currentTimeMillis() - Duration.ofMinutes(2).toMillis();
    for (int i = 0; i < 5; i++) {
      admin.hset(control, "s:claimed" + i, "P " + longAgo + " killed:1:" + i);
      admin.hset(control, "load s:loaded" + i, "T " + longAgo + " killed:2:" + i + "|");
    }

    for (int i = 0; i < 3; i++) {
      cache.remove("apple");
      cache.computeIfAbsent("apple", Lifetime.DEFAULT, key -> 1L);
    }

    assertThat(admin.exists(control)).isFalse();
  }

  @Test
  void closingAManagerEndsEveryFuture() {
    var other = instances.cache(server.uri(), COUNTS);
    var cache = instances.cache(server.uri(), COUNTS, "claim-timeout=1h", "redis.timeout=1h");
    Runnable holder = Waiting.holdKey(other, "held", 1L);
    var foreign = endlessLoad(other, "foreign");
    var own = endlessLoad(cache, "own");
    eventually(() -> assertThat(admin.keys("*:control:*")).flatMap(admin::hkeys).hasSize(3));
    admin.configResetStat();
    List<CompletableFuture<?>> futures =
        List.of(
            own,
            endlessLoad(cache, "own"),
            endlessLoad(cache, "foreign"),
            endlessLoad(cache, "held"),
            cache.async().put("held", 2L),
            cache.async().increment("held", 1, Lifetime.DEFAULT));
    eventually(
        () -> assertThat(admin.info("commandstats")).containsPattern("evalsha:calls=\\d\\d"));

    server.process().signal("STOP");
    try {
      var unanswered = cache.async().getAll(Set.of("a", "b"));
      cache.getCacheManager().close();

      eventually(() -> assertThat(futures).allMatch(CompletableFuture::isCompletedExceptionally));
      eventually(() -> assertThat(unanswered).isCompletedExceptionally());
    } finally {
      server.process().signal("CONT");
    }
    assertThat(foreign).isNotDone();
    holder.run();
  }

  private static CompletableFuture<Long> endlessLoad(MayflyCache<String, Long> cache, String key) {
    return cache.async().computeIfAbsent(key, Lifetime.DEFAULT, same -> new CompletableFuture<>());
  }
}
