package dev.mayfly.spring;

import static dev.mayfly.spring.Contexts.configuration;
import static dev.mayfly.spring.Contexts.nativeCache;
import static dev.mayfly.spring.Contexts.starter;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.MayflyCache;
import dev.mayfly.internal.config.HostProperties;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import javax.cache.CacheManager;
import javax.cache.event.CacheEntryCreatedListener;
import javax.cache.event.CacheEntryEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.ConfigDataApplicationContextInitializer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.mock.env.MockEnvironment;
import org.springframework.mock.env.MockPropertySource;

public final class EnvironmentSettingsTest {
  public static final class Listener implements CacheEntryCreatedListener<Object, Object> {
    @Override
    public void onCreated(Iterable<CacheEntryEvent<?, ?>> events) {}
  }

  private final ApplicationContextRunner withYaml =
      starter()
          .withPropertyValues("spring.config.name=settings")
          .withInitializer(new ConfigDataApplicationContextInitializer());

  @ParameterizedTest
  @CsvSource({
    "other,100",
    "books:by-isbn,200",
    "com.shop.Cart,300",
    "com.shop.Order,400",
    "Store,500"
  })
  void yamlNamesCachesAsTheyAreWritten(String cache, long bound) {
    withYaml.run(
        context -> assertThat(configuration(context, cache).getMaxEntries()).hasValue(bound));
  }

  @Test
  void yamlSetsDurationsListsAndEmptySections() {
    withYaml.run(
        context -> {
          assertThat(context.getBean(CacheManager.class).getCacheNames()).contains("declared");
          MayflyCache<Object, Object> orders = nativeCache(context, "com.shop.Order");
          orders.put(1, "tea");

          assertThat(orders.ttl(1)).isBetween(300L, 600L);
          assertThat(configuration(context, "com.shop.Order").getCacheEntryListenerConfigurations())
              .singleElement()
              .matches(listener -> listener.isSynchronous());
        });
  }

  @Test
  void environmentOverridesTheProvidersOwnFile() {
    starter()
        .withPropertyValues(
            "spring.cache.jcache.config=classpath:books.conf", "mayfly.caches.books.max-entries=9")
        .run(
            context -> {
              nativeCache(context, "books").put(1, "Dune");

              assertThat(nativeCache(context, "books").ttl(1)).isPositive();
              assertThat(configuration(context, "books").getMaxEntries()).hasValue(9);
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"mayfly.defaults.max-entrys=1", "MAYFLY_DEFAULTS_MAXENTRYS=1"})
  void misspeltSettingStopsTheStartWithTheProvidersAdvice(String property) {
    starter()
        .withPropertyValues(property)
        .run(
            context ->
                assertThat(context)
                    .getFailure()
                    .hasMessageContaining("Did you mean 'max-entries'"));
  }

  @ParameterizedTest
  @CsvSource({
    "mayfly.claimTimeout,                        mayfly.claim-timeout",
    "mayfly.redis.allowedClasses[1],             mayfly.redis.allowed-classes.1",
    "mayfly.caches[a.B].nearCache.maxEntries,    mayfly.caches.a.B.near-cache.max-entries",
    "mayfly.caches.myBooks.listeners[0].class,   mayfly.caches.myBooks.listeners.0.class",
    "mayfly.caches.store.2024.maxEntries,        mayfly.caches.store.2024.max-entries",
    "MAYFLY_REDIS_URI,                           mayfly.redis.uri",
    "MAYFLY_DEFAULTS_EXPIREAFTERWRITE,           mayfly.defaults.expire-after-write",
    "MAYFLY_CACHES_BOOKS_MAX_ENTRIES,            mayfly.caches.books.max-entries",
    "MAYFLY_CACHES_BOOKS_NEARCACHE_MAXENTRIES,   mayfly.caches.books.near-cache.max-entries",
  })
  void bootsSpellingsBecomeTheProviders(String written, String handedOver) {
    assertThat(settingsOf(new MockEnvironment().withProperty(written, "x")))
        .isEqualTo(Map.of(handedOver, "x"));
  }

  @ParameterizedTest
  @CsvSource({
    "MAYFLY_CACHES_USERSBYID_MAXENTRIES,      usersById",
    "MAYFLY_CACHES_USERS_BY_ID_MAX_ENTRIES,   users-by-id",
    "MAYFLY_CACHES_BOOKSBYISBN_MAXENTRIES,    books:by-isbn",
    "MAYFLY_CACHES_COM_SHOP_ORDER_MAXENTRIES, com.shop.Order"
  })
  void variableAppliesToTheCacheThatItCanOnlySpellRoughly(String variable, String cache) {
    withVariable(variable, "7")
        .run(
            context -> {
              assertThat(configuration(context, cache).getMaxEntries()).hasValue(7);
              assertThat(context.getBean(CacheManager.class).getCacheNames())
                  .isSubsetOf(cache, "books:by-isbn", "com.shop.Order", "Store", "declared");
            });
  }

  @Test
  void variableLeavesTheCachesOtherSettings() {
    withVariable("MAYFLY_CACHES_COM_SHOP_ORDER_STATISTICS", "true")
        .run(
            context -> {
              assertThat(configuration(context, "com.shop.Order").isStatisticsEnabled()).isTrue();
              assertThat(configuration(context, "com.shop.Order").getMaxEntries()).hasValue(400);
            });
  }

  @Test
  void commandLineAndSystemPropertiesOverrideAVariable() {
    String key = "mayfly.caches.usersById.max-entries";
    var runner = withVariable("MAYFLY_CACHES_USERSBYID_MAXENTRIES", "7");
    var commandLine = new MapPropertySource("commandLine", Map.of(key, "8"));

    runner
        .withInitializer(it -> it.getEnvironment().getPropertySources().addFirst(commandLine))
        .run(it -> assertThat(configuration(it, "usersById").getMaxEntries()).hasValue(8));
    runner
        .withSystemProperties(key + "=9")
        .run(it -> assertThat(configuration(it, "usersById").getMaxEntries()).hasValue(9));
  }

  private ApplicationContextRunner withVariable(String name, String value) {
    var variables = new SystemEnvironmentPropertySource("systemEnvironment", Map.of(name, value));
    return withYaml.withInitializer(
        context ->
            context.getEnvironment().getPropertySources().replace(variables.getName(), variables));
  }

  private static Properties settingsOf(MockEnvironment environment) {
    HostProperties settings = new HostProperties(Optional::empty);
    EnvironmentSettings.copy(environment, settings);
    return settings;
  }

  @ParameterizedTest
  @ValueSource(strings = {"MAYFLY_HOME", "MAYFLY_REDIS_PORT", "mayflyer.hz"})
  void otherProgramsVariablesAreLeftAlone(String name) {
    assertThat(settingsOf(new MockEnvironment().withProperty(name, "x"))).isEmpty();
  }

  @Test
  void systemPropertiesFollowTheProvidersRules() {
    withYaml
        .withSystemProperties("mayfly.home=/opt", "mayfly.defaults.max-entries=3")
        .run(context -> assertThat(configuration(context, "other").getMaxEntries()).hasValue(3));
  }

  @Test
  void strongerSourceReplacesASettingOrAWholeListInAnySpelling() {
    MockEnvironment environment =
        new MockEnvironment()
            .withProperty("MAYFLY_DEFAULTS_MAXENTRIES", "1")
            .withProperty("mayfly.redis.allowedClasses[0]", "a");
    environment
        .getPropertySources()
        .addLast(
            new MockPropertySource("weaker")
                .withProperty("mayfly.hz", "5")
                .withProperty("mayfly.defaults.max-entries", "2")
                .withProperty("mayfly.redis.allowed-classes[0]", "b")
                .withProperty("mayfly.redis.allowed-classes[1]", "c"));

    assertThat(settingsOf(environment))
        .isEqualTo(
            Map.of(
                "mayfly.hz", "5",
                "mayfly.defaults.max-entries", "1",
                "mayfly.redis.allowed-classes.0", "a"));
  }
}
