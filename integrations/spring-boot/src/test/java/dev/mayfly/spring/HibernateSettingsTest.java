package dev.mayfly.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.MayflyCachingProvider;
import java.util.HashMap;
import java.util.Map;
import javax.cache.CacheManager;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class HibernateSettingsTest {
  @ParameterizedTest
  @CsvSource({
    "hibernate.javax.cache.uri,                    hibernate.conf,                   false",
    "hibernate.javax.cache.provider,               com.Other,                        false",
    "hibernate.javax.cache.cache_manager,          com.Other,                        false",
    "hibernate.javax.cache.provider,               dev.mayfly.MayflyCachingProvider, true",
    "hibernate.javax.cache.missing_cache_strategy, fail,                             true",
    "hibernate.cache.region.factory_class,         com.Other,                        true",
  })
  void applicationsOwnSettingStands(String name, String value, boolean getsTheManager) {
    try (CacheManager manager = new MayflyCachingProvider().getCacheManager()) {
      Map<String, Object> settings = new HashMap<>(Map.of(name, value));

      new HibernateSettings(manager).customize(settings);

      assertThat(settings).containsEntry(name, value);
      assertThat(settings.containsValue(manager)).isEqualTo(getsTheManager);
    }
  }
}
