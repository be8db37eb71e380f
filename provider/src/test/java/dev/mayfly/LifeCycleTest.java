package dev.mayfly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingLog;
import dev.mayfly.testing.TestCaches;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryEventFilter;
import javax.cache.event.CacheEntryListener;
import javax.cache.expiry.Duration;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.integration.CacheLoader;
import javax.cache.spi.CachingProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Opening and closing providers, managers and caches. */
final class LifeCycleTest {
  private static final MayflyConfiguration<String, Long> PLAIN =
      MayflyConfiguration.of(String.class, Long.class);
  private static final URI OTHER = URI.create("other");

  @RegisterExtension final TestCaches caches = new TestCaches();
  @RegisterExtension final RecordingLog log = new RecordingLog();
  private final CachingProvider provider = caches.provider;
  private final CacheManager manager = provider.getCacheManager();
  private final List<String> closed = new ArrayList<>();

  @Test
  void serviceLoaderFindsTheProvider() {
    assertThat(ServiceLoader.load(CachingProvider.class))
        .hasAtLeastOneElementOfType(MayflyCachingProvider.class);
  }

  @Test
  void providerHasOneManagerForEachUriAndClassLoader() throws IOException {
    try (var loader = new URLClassLoader(new URL[0])) {
      assertThat(provider.getCacheManager(provider.getDefaultURI(), null)).isSameAs(manager);
      CacheManager otherUri = provider.getCacheManager(OTHER, null);
      CacheManager otherLoader = provider.getCacheManager(null, loader);
      CacheManager otherBoth = provider.getCacheManager(OTHER, loader);
      List<CacheManager> all = List.of(manager, otherUri, otherLoader, otherBoth);

      provider.close(OTHER, null);
      assertThat(all).filteredOn(CacheManager::isClosed).containsExactly(otherUri);
      provider.close(loader);
      assertThat(all).filteredOn(each -> !each.isClosed()).containsExactly(manager);
    }
  }

  @Test
  void providersShareNoManager() {
    try (var other = new MayflyCachingProvider()) {
      assertThat(other.getCacheManager()).isNotSameAs(manager);
    }
    assertThat(manager.isClosed()).isFalse();
  }

  @Test
  void closedProviderOpensFreshManagers() {
    Cache<String, Long> cache = manager.createCache("orders", PLAIN);

    provider.close();

    assertThat(cache.isClosed()).isTrue();
    assertThatIllegalStateException().isThrownBy(() -> manager.getCache("orders"));
    assertThat(provider.getCacheManager().getCacheNames()).isEmpty();
  }

  @Test
  void closingAgainLeavesTheSuccessorAlone() {
    Cache<String, Long> first = manager.createCache("orders", PLAIN);
    first.close();
    Cache<String, Long> second = manager.createCache("orders", PLAIN);
    first.close();
    assertThat((Object) manager.getCache("orders")).isSameAs(second);

    manager.close();
    CacheManager successor = provider.getCacheManager();
    manager.close();
    assertThat(provider.getCacheManager()).isSameAs(successor);
  }

  @Test
  void destroyingACacheFiresNothingAndFreesItsName() {
    var listener = new RecordingListener<String, Long>();
    Cache<String, Long> cache = manager.createCache("orders", PLAIN);
    cache.put("k", 1L);
    cache.registerCacheEntryListener(listener.synchronous());
    assertThatThrownBy(() -> manager.createCache("orders", PLAIN))
        .isInstanceOf(CacheException.class)
        .hasMessageContaining("'orders' already exists");

    manager.destroyCache("orders");

    assertThat(cache.isClosed()).isTrue();
    assertThat(listener.drain()).isEmpty();
    assertThat(manager.createCache("orders", PLAIN).get("k")).isNull();
  }

  @Test
  void changingAConfigurationAfterwardsDoesNotChangeTheCache() {
    var configuration = new MutableConfiguration<String, Long>();
    var listener = new RecordingListener<String, Long>();
    Cache<String, Long> cache = manager.createCache("orders", configuration);

    configuration.addCacheEntryListenerConfiguration(listener.synchronous());
    cache.put("k", 1L);

    assertThat(listener.drain()).isEmpty();
  }

  private MayflyConfiguration<String, Long> withCloseables() {
    return PLAIN
        .withExpiryPolicy(() -> new Part("policy"))
        .withLoader(() -> new Part("loader"))
        .withListener(
            new MutableCacheEntryListenerConfiguration<>(
                () -> new Part("listener"), () -> new Part("filter"), false, true));
  }

  @Test
  void everyCallbackIsClosedOnceEvenIfClosingThrows() {
    Cache<String, Long> cache = manager.createCache("orders", withCloseables());

    manager.close();
    cache.close();

    assertThat(closed).containsExactlyInAnyOrder("policy", "loader", "listener", "filter");
    assertThat(log.messages()).hasSize(4);
  }

  @Test
  void cacheThatFailsToOpenClosesWhatItHadMadeAndFreesItsName() {
    var broken =
        withCloseables()
            .withListener(
                new MutableCacheEntryListenerConfiguration<>(
                    () -> {
                      throw new UnsupportedOperationException();
                    },
                    null,
                    false,
                    true));

    assertThatThrownBy(() -> manager.createCache("orders", broken))
        .isInstanceOf(UnsupportedOperationException.class);

    assertThat(closed).containsExactlyInAnyOrder("policy", "loader", "listener", "filter");
    assertThat(manager.getCacheNames()).isEmpty();
  }

  /** Any callback, which does nothing but fail to close. */
  private final class Part
      implements ExpiryPolicy,
          CacheLoader<String, Long>,
          CacheEntryListener<String, Long>,
          CacheEntryEventFilter<String, Long>,
          Closeable {
    private final String role;

    Part(String role) {
      this.role = role;
    }

    @Override
    public void close() throws IOException {
      closed.add(role);
      throw new IOException();
    }

    @Override
    public Duration getExpiryForCreation() {
      return Duration.ETERNAL;
    }

    @Override
    public Duration getExpiryForAccess() {
      return null;
    }

    @Override
    public Duration getExpiryForUpdate() {
      return null;
    }

    @Override
    public Long load(String key) {
      return null;
    }

    @Override
    public Map<String, Long> loadAll(Iterable<? extends String> keys) {
      return Map.of();
    }

    @Override
    public boolean evaluate(CacheEntryEvent<? extends String, ? extends Long> event) {
      return true;
    }
  }
}
