package dev.mayfly.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hibernate.cfg.CacheSettings.CACHE_REGION_FACTORY;

import dev.mayfly.MayflyCachingProvider;
import dev.mayfly.hibernate.MayflyRegionFactory;
import java.util.HashMap;
import java.util.Map;
import javax.cache.CacheManager;
import org.hibernate.cache.jcache.ConfigSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.FilteredClassLoader;

final class HibernateSettingsTest {
  private static final String MAYFLY = "dev.mayfly.hibernate.MayflyRegionFactory";
  private static final String MAYFLY_JAR = "dev.mayfly.hibernate";
  private static final String JCACHE_JAR = "org.hibernate.cache.jcache";

  @ParameterizedTest
  @CsvSource({
    "hibernate.javax.cache.uri,                    hibernate.conf,                   false",
    "hibernate.javax.cache.provider,               com.Other,                        false",
    "hibernate.javax.cache.cache_manager,          com.Other,                        false",
    "hibernate.javax.cache.provider,               dev.mayfly.MayflyCachingProvider, true",
    "hibernate.javax.cache.missing_cache_strategy, fail,                             true",
    "hibernate.cache.region.factory_class,         com.Other,                        true",
  })
  void applicationsOwnSettingStands(String name, String value, boolean jcacheGetsTheManager) {
    Map<String, Object> settings = customize(Map.of(name, value));

    assertThat(settings).containsEntry(name, value);
    assertThat(settings.get(ConfigSettings.CACHE_MANAGER) instanceof CacheManager)
        .isEqualTo(jcacheGetsTheManager);
  }

  @ParameterizedTest
  @CsvSource({
    "hibernate.cache.use_query_cache,      true,                             " + MAYFLY,
    "hibernate.javax.cache.provider,       dev.mayfly.MayflyCachingProvider, " + MAYFLY,
    "hibernate.cache.region.factory_class, jcache,                           jcache",
    "hibernate.javax.cache.cache_manager,  com.Other,                        jcache",
    "hibernate.javax.cache.provider,       com.Other,",
    "hibernate.javax.cache.uri,            hibernate.conf,",
  })
  void mayflysFactoryIsPickedUnlessTheApplicationChoseAnother(
      String name, String value, String factory) {
    assertThat(customize(Map.of(name, value)).get(CACHE_REGION_FACTORY)).isEqualTo(factory);
  }

  @Test
  void mayflysFactoryIsPickedWhenTheApplicationPassesOnTheContextsManager() {
    try (CacheManager manager = new MayflyCachingProvider().getCacheManager()) {
      Map<String, Object> settings = new HashMap<>(Map.of(ConfigSettings.CACHE_MANAGER, manager));

      new HibernateSettings(manager).customize(settings);

      assertThat(settings).containsEntry(CACHE_REGION_FACTORY, MAYFLY);
    }
  }

  @Test
  void factoryIsTheOneWhoseJarIsThere() {
    assertThat(customize(Map.of(), JCACHE_JAR)).containsEntry(CACHE_REGION_FACTORY, MAYFLY);
    assertThat(customize(Map.of(), MAYFLY_JAR)).containsEntry(CACHE_REGION_FACTORY, "jcache");
    assertThat(customize(Map.of(), MAYFLY_JAR, JCACHE_JAR)).isEmpty();
  }

  @Test
  void factoryThatIsGivenAFileOpensItsOwnManager() {
    assertThat(customize(Map.of(MayflyRegionFactory.MANAGER_URI, "hibernate.conf")))
        .doesNotContainKey(MayflyRegionFactory.MANAGER);
  }

  private static Map<String, Object> customize(Map<String, Object> own, String... missing) {
    ClassLoader loader = new FilteredClassLoader(missing);
    try (CacheManager manager = new MayflyCachingProvider().getCacheManager(null, loader)) {
      Map<String, Object> settings = new HashMap<>(own);
      new HibernateSettings(manager).customize(settings);
      return settings;
    }
  }
}
