package dev.mayfly.redis;

import static dev.mayfly.redis.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.OnOutage;
import dev.mayfly.testing.RedisServer;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The example in docs/outages.md. */
final class OutageExampleTest {
  @AutoClose private final RedisServer redis = RedisServer.start();
  @RegisterExtension final Instances instances = new Instances();

  private final Map<String, Long> database = new HashMap<>(Map.of("tea", 3L));
  private MayflyCache<String, Long> prices;

  long price(String product) {
    return prices.computeIfAbsent(product, Lifetime.DEFAULT, database::get);
  }

  void changePrice(String product, long price) {
    database.put(product, price);
    prices.remove(product);
  }

  @Test
  void priceThatChangedDuringAnOutageIsNotServedAfterIt() {
    var configuration =
        MayflyConfiguration.of(String.class, Long.class).withOnOutage(OnOutage.BYPASS);
    prices = instances.cache(redis.uri(), configuration, "redis.timeout=300ms");
    eventually(() -> assertThat(price("tea")).isEqualTo(prices.get("tea")));

    redis.signal("STOP");
    changePrice("tea", 4);
    assertThat(price("tea")).isEqualTo(4);
    redis.signal("CONT");

    eventually(() -> prices.persist("milk"));
    assertThat(price("tea")).isEqualTo(4);
  }
}
