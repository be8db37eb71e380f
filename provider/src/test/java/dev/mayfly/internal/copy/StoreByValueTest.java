package dev.mayfly.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.MayflyCachingProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.spi.CachingProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The copier as users meet it, in a cache with JCache's default configuration. */
class StoreByValueTest {
  private final CachingProvider provider = new MayflyCachingProvider();
  private final Cache<Object, Basket> cache =
      provider.getCacheManager().createCache("baskets", new MutableConfiguration<>());

  record Basket(List<Object> items, Optional<String> coupon) {}

  @AfterEach
  void close() {
    provider.close();
  }

  @Test
  void changesToAValueDoNotReachTheCache() {
    var basket = new Basket(new ArrayList<>(List.of("tea")), Optional.empty());
    cache.put("ada", basket);

    basket.items().add("milk");
    cache.get("ada").items().add("sugar");

    assertThat(cache.get("ada").items()).containsExactly("tea");
  }

  @Test
  void conditionalWriteRefusesWhatCannotBeCopiedAlthoughItsConditionFails() {
    var plain = new Basket(List.of("tea"), Optional.empty());
    var uncopyable = new Basket(List.of(new Thread()), Optional.empty());
    cache.put("ada", plain);

    assertThat(
            List.<Runnable>of(
                () -> cache.putIfAbsent("ada", uncopyable),
                () -> cache.replace("absent", uncopyable),
                () -> cache.getAndReplace("absent", uncopyable),
                () -> cache.replace("absent", plain, uncopyable),
                () -> cache.replace("ada", uncopyable, uncopyable)))
        .allSatisfy(write -> assertThatThrownBy(write::run).isInstanceOf(CacheException.class));
    assertThat(cache.get("ada")).isEqualTo(plain);
  }

  @Test
  void changesToAKeyDoNotReachTheCache() {
    var key = new Samples.HashedKey("ada");
    cache.put(key, basketOf("tea"));
    key.parameters[0] = "changed";

    assertThat(cache.get(new Samples.HashedKey("ada"))).isEqualTo(basketOf("tea"));
  }

  @Test
  void refusedPutLeavesTheOldValueInPlace() {
    cache.put("ada", basketOf("tea"));

    assertThatThrownBy(() -> cache.put("ada", basketOf(new Thread())))
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll(
            "Cache 'baskets'", "Basket.items[] (a java.lang.Thread) is a thread");
    assertThat(cache.get("ada")).isEqualTo(basketOf("tea"));
  }

  private static Basket basketOf(Object item) {
    return new Basket(List.of(item), Optional.empty());
  }
}
