package dev.mayfly.spring;

import static dev.mayfly.spring.Contexts.nativeCache;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.testing.FakeClock;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.context.PropertyPlaceholderAutoConfiguration;
import org.springframework.boot.cache.autoconfigure.JCachePropertiesCustomizer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;

final class AnnotationsTest {
  @SuppressWarnings("ArrayRecordComponent") // To show that an array gives tags.
  record Product(String category, Object lifetime, String... labels) {}

  interface Catalog {
    @Cacheable(cacheNames = "products", key = "#id")
    @CacheLifetime("#result.lifetime")
    @CacheTags({"'category:' + #result.category", "#result.labels"})
    Optional<Product> find(int id, Product row);

    @InvalidateTags(
        cacheNames = {"products", "pages"},
        tags = "#product.category == null ? #product.labels : 'category:' + #product.category")
    void change(Product product);

    @CachePut(cacheNames = "products", key = "#id")
    @CacheTags("'category:' + #row.category")
    @InvalidateTags(cacheNames = "products", tags = "'category:' + #row.category")
    Product replaceCategory(int id, Product row);
  }

  static final class Products implements Catalog {
    @Override
    public Optional<Product> find(int id, Product row) {
      return Optional.ofNullable(row);
    }

    @Override
    public void change(Product product) {}

    @Override
    public Product replaceCategory(int id, Product row) {
      return row;
    }
  }

  static class Shop {
    @Cacheable("products")
    @CacheLifetime("10m")
    @CacheTags("'category:' + #result.category")
    public Product find(long id) {
      return load(id);
    }

    @InvalidateTags(cacheNames = "products", tags = "'category:' + #name")
    public void changePrices(String name) {}

    private static Product load(long id) {
      return new Product(id == 1 ? "tea" : "coffee", null);
    }
  }

  private final FakeClock clock = new FakeClock();
  private final ApplicationContextRunner runner =
      Contexts.starter()
          .withConfiguration(AutoConfigurations.of(PropertyPlaceholderAutoConfiguration.class))
          .withPropertyValues("mayfly.defaults.expire-after-write=1d")
          .withBean(
              JCachePropertiesCustomizer.class,
              () -> settings -> settings.putAll(clock.properties()));

  private void run(BiConsumer<Catalog, MayflyCache<Object, Object>> test) {
    runner
        .withBean(Products.class)
        .run(
            context ->
                test.accept(context.getBean(Catalog.class), nativeCache(context, "products")));
  }

  @Test
  void resultsLiveAsAnnotatedUntilTheirTagIsInvalidated() {
    runner
        .withBean(Shop.class)
        .run(
            context -> {
              Shop shop = context.getBean(Shop.class);
              shop.find(1);
              shop.find(2);

              shop.changePrices("tea");

              assertThat(Stream.of(1L, 2L).map(nativeCache(context, "products")::ttl))
                  .containsExactly(-2L, 600L);
            });
  }

  @Test
  void expressionGivesEachResultItsLifetime() {
    run(
        (catalog, cache) -> {
          Object[] lifetimes = {
            Duration.ofSeconds(1),
            "2 seconds",
            clock.instant().plusSeconds(3),
            Lifetime.FOREVER,
            null,
            Duration.ZERO,
            clock.instant().minusSeconds(1)
          };
          for (int id = 0; id < lifetimes.length; id++) {
            catalog.find(id, new Product("tea", lifetimes[id]));
          }

          assertThat(IntStream.range(0, lifetimes.length).mapToObj(cache::pttl))
              .containsExactly(1000L, 2000L, 3000L, -1L, 86_400_000L, -2L, -2L);
        });
  }

  @Test
  void placeholderGivesTheLifetime() {
    runner
        .withUserConfiguration(Shelf.Beans.class)
        .withPropertyValues("shelf.ttl=5s")
        .run(
            context -> {
              context.getBean(Shelf.class).save(1, "Dune");

              assertThat(nativeCache(context, "books").pttl(1)).isEqualTo(5000);
            });
  }

  @Test
  void resultWhoseExpressionsFailIsReturnedAndNotStored() {
    run(
        (catalog, cache) -> {
          assertThat(catalog.find(1, null)).isEmpty();
          assertThat(catalog.find(2, new Product("tea", 42))).isPresent();
          assertThat(catalog.find(3, new Product("x".repeat(300), null))).isPresent();

          assertThat(cache).isEmpty();
          assertThat(cache.statistics().bypassedCalls()).isEqualTo(3);
        });
  }

  @Test
  void invalidationDropsOnlyEntriesWithItsTags() {
    run(
        (catalog, cache) -> {
          catalog.find(1, new Product("tea", null));
          catalog.find(2, new Product("coffee", null, "new", "fair"));
          catalog.find(3, new Product("coffee", null, "old"));

          catalog.change(new Product("tea", null));
          catalog.change(new Product(null, null, "fair", "rare"));

          assertThat(cache.getAll(Set.of(1, 2, 3))).containsOnlyKeys(3);
        });
  }

  @Test
  void invalidationWhoseExpressionFailsDropsEverything() {
    run(
        (catalog, cache) -> {
          catalog.find(1, new Product("tea", null));

          catalog.change(null);

          assertThat(cache).isEmpty();
        });
  }

  @Test
  void putOutlivesTheInvalidationOfItsOwnMethod() {
    run(
        (catalog, cache) -> {
          catalog.find(1, new Product("tea", null));

          catalog.replaceCategory(2, new Product("tea", null));

          assertThat(cache.getAll(Set.of(1, 2))).containsOnlyKeys(2);
        });
  }

  @Test
  void invalidationClearsTheCachesOfAnotherManager() {
    runner
        .withBean(Products.class)
        .withBean(ConcurrentMapCacheManager.class)
        .run(
            context -> {
              context.getBean(Catalog.class).find(1, new Product("tea", null));

              context.getBean(Catalog.class).change(new Product("tea", null));

              assertThat(Contexts.cache(context, "products").get(1)).isNull();
            });
  }

  static class Misspelt {
    @CacheLifetime("10 minuts")
    public void find(int id) {}
  }

  static class NoUnit {
    @CacheLifetime("10")
    public void find(int id) {}
  }

  static class Unresolved {
    @CacheLifetime("${missing}")
    public void find(int id) {}
  }

  static class Unparsable {
    @CacheLifetime("#id +")
    public void find(int id) {}
  }

  static class UnknownVariable {
    @CacheTags("#idd")
    public void find(int id) {}
  }

  static class Unquoted {
    @CacheTags("books")
    public void find(int id) {}
  }

  static class NoCache {
    @InvalidateTags(tags = "#id")
    public void find(int id) {}
  }

  static Stream<Arguments> mistakeStopsTheStartAndNamesTheMethod() {
    return Stream.of(
        arguments(Misspelt.class, "must be a duration"),
        arguments(NoUnit.class, "with a unit"),
        arguments(Unresolved.class, "missing"),
        arguments(Unparsable.class, "not an expression"),
        arguments(UnknownVariable.class, "no parameter #idd"),
        arguments(Unquoted.class, "Write 'books'"),
        arguments(NoCache.class, "names no cache"));
  }

  @ParameterizedTest
  @MethodSource
  void mistakeStopsTheStartAndNamesTheMethod(Class<?> bean, String complaint) {
    runner
        .withBean(bean)
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .hasMessageContainingAll(bean.getName() + ".find", complaint));
  }
}
