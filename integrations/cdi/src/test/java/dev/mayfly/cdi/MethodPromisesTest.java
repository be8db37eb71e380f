package dev.mayfly.cdi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.RefreshBy;
import dev.mayfly.testing.Eventually;
import dev.mayfly.testing.FakeClock;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CacheInvocationContext;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CacheMethodDetails;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResolver;
import javax.cache.annotation.CacheResolverFactory;
import javax.cache.annotation.CacheResult;
import javax.cache.annotation.CacheValue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the annotations promise on Mayfly's caches, beyond what JCache specifies. */
final class MethodPromisesTest extends WeldFixture {
  private static final MayflyConfiguration<Object, Object> PLAIN =
      MayflyConfiguration.of(Object.class, Object.class);
  private static final MayflyConfiguration<Object, Object> REFRESHED =
      PLAIN.withExpireAfterWrite(Duration.ofHours(1)).withRefreshAfterWrite(Duration.ofMinutes(1));
  private static final Callable<Object> DOWN =
      () -> {
        throw new IOException("The database is down.");
      };

  private Prices prices;
  private Setup setup;

  @CacheDefaults(cacheName = "prices", cacheResolverFactory = Resolvers.class)
  static class Prices {
    @CacheResult
    Object find(@CacheKey String name, Callable<Object> body) throws Exception {
      return body.call();
    }

    @CachePut
    void save(String name, @CacheValue Object price) {}

    @CacheRemove
    void delete(String name) {}

    @CacheRemoveAll
    void deleteAll() {}
  }

  @Singleton
  static class Setup {
    final FakeClock clock = new FakeClock();
    UnaryOperator<Cache<Object, Object>> view = cache -> cache;

    @Produces
    @Singleton
    CacheManager open() {
      return Caching.getCachingProvider()
          .getCacheManager(URI.create("promises"), null, clock.properties());
    }

    void close(@Disposes CacheManager manager) {
      manager.close();
    }
  }

  static class Resolvers implements CacheResolverFactory, CacheResolver {
    @Inject Setup setup;
    @Inject CacheManager manager;

    @Override
    public CacheResolver getCacheResolver(CacheMethodDetails<? extends Annotation> method) {
      return this;
    }

    @Override
    public CacheResolver getExceptionCacheResolver(CacheMethodDetails<CacheResult> method) {
      return this;
    }

    @Override
    @SuppressWarnings("unchecked")
    public <K, V> Cache<K, V> resolveCache(CacheInvocationContext<? extends Annotation> call) {
      return (Cache<K, V>) setup.view.apply(manager.getCache("prices"));
    }
  }

  @BeforeEach
  void startPrices() {
    prices = start(Prices.class, Setup.class);
    setup = container.select(Setup.class).get();
  }

  private MayflyCache<Object, Object> create(MayflyConfiguration<Object, Object> configuration) {
    return MayflyCache.of(manager().createCache("prices", configuration));
  }

  private void cacheAPriceThatIsDue(MayflyConfiguration<Object, Object> configuration) {
    create(configuration);
    prices.save("tea", 1);
    setup.clock.advance(Duration.ofMinutes(2));
  }

  private Object findWhile(Runnable change) throws Exception {
    return prices.find(
        "tea",
        () -> {
          elsewhere(Executors.callable(change));
          return "stale";
        });
  }

  @Test
  void valueThatCannotBeCopiedIsKeptByReference() throws Exception {
    create(PLAIN);
    Object holdsAThread = new ArrayList<>(List.of(Thread.currentThread()));

    prices.find("found", () -> holdsAThread);
    prices.save("saved", holdsAThread);

    assertThat(prices.find("found", DOWN)).isSameAs(holdsAThread);
    assertThat(prices.find("saved", DOWN)).isSameAs(holdsAThread);
  }

  @Test
  void fullCacheFailsNoMethod() throws Exception {
    var cache = create(PLAIN.withMaxEntries(1).withEviction(false).withStatistics(true));
    prices.save("tea", 1);

    prices.save("milk", 2);

    assertThat(prices.find("milk", () -> 3)).isEqualTo(3);
    assertThat(cache.statistics().bypassedCalls()).isEqualTo(2);
  }

  @Test
  void valueThatIsRefusedLeavesNoOlderOne() throws Exception {
    create(PLAIN.withMaxWeight(10, (key, price) -> (int) price).withEviction(false));
    prices.save("tea", 1);

    prices.save("tea", 11);

    assertThat(prices.find("tea", () -> 11)).isEqualTo(11);
  }

  @Test
  void resultThatARemovalOvertookIsNotStored() throws Exception {
    var cache = create(PLAIN);

    assertThat(findWhile(() -> prices.delete("tea"))).isEqualTo("stale");
    assertThat(cache).isEmpty();
    assertThat(findWhile(prices::deleteAll)).isEqualTo("stale");
    assertThat(cache).isEmpty();
  }

  @Test
  void resultThatAPutOvertookIsNotStored() throws Exception {
    create(PLAIN);

    findWhile(() -> prices.save("tea", "fresh"));

    assertThat(prices.find("tea", DOWN)).isEqualTo("fresh");
  }

  @Test
  void callerWhoFindsTheEntryDueRefreshesIt() throws Exception {
    cacheAPriceThatIsDue(REFRESHED);

    assertThat(prices.find("tea", () -> (int) elsewhere(() -> prices.find("tea", DOWN)) + 1))
        .isEqualTo(2);
    assertThat(prices.find("tea", () -> 3)).isEqualTo(2);
  }

  @Test
  void failedRefreshGivesTheOldValueUntilItsDeadline() throws Exception {
    cacheAPriceThatIsDue(REFRESHED);

    assertThat(prices.find("tea", DOWN)).isEqualTo(1);
    setup.clock.advance(Duration.ofHours(1));
    assertThatThrownBy(() -> prices.find("tea", DOWN)).isInstanceOf(IOException.class);
  }

  @Test
  void refreshWithoutAResultDropsTheEntry() throws Exception {
    cacheAPriceThatIsDue(REFRESHED);

    assertThat(prices.find("tea", () -> null)).isNull();
    assertThat(cache("prices")).isEmpty();
  }

  @Test
  void refreshInTheBackgroundKeepsNobodyWaiting() throws Exception {
    cacheAPriceThatIsDue(REFRESHED.withRefreshBy(RefreshBy.BACKGROUND));
    var fresh = new CompletableFuture<Object>();

    assertThat(prices.find("tea", fresh::join)).isEqualTo(1);
    fresh.complete(2);

    Eventually.eventually(
        "refreshed", () -> cache("prices").iterator().next().getValue().equals(2));
  }

  @Test
  @SuppressWarnings("unchecked")
  void anotherProvidersCacheGetsThePlainCalls() throws Exception {
    create(PLAIN);
    List<String> calls = new ArrayList<>();
    setup.view =
        own ->
            (Cache<Object, Object>)
                Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {Cache.class},
                    (proxy, method, arguments) -> {
                      calls.add(method.getName());
                      return method.invoke(own, arguments);
                    });

    assertThat(prices.find("tea", () -> 1)).isEqualTo(1);
    assertThat(prices.find("tea", DOWN)).isEqualTo(1);
    prices.save("tea", 2);
    prices.delete("tea");
    prices.deleteAll();

    assertThat(calls).containsExactly("get", "put", "get", "put", "remove", "removeAll");
  }
}
