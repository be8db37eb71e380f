package dev.mayfly.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mayfly.MayflyCachingProvider;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.springframework.boot.configurationmetadata.ConfigurationMetadataProperty;
import org.springframework.boot.configurationmetadata.ConfigurationMetadataRepositoryJsonBuilder;

final class MetadataTest {
  @Test
  void ideMetadataDescribesEverySettingOfTheProviderAndNoOther() throws IOException {
    List<String> expected = new ArrayList<>(providersNamesUnder("mayfly."));
    expected.addAll(providersNamesUnder("mayfly.defaults."));
    // Objects, which no file can hold.
    expected.removeAll(List.of("mayfly.time-source", "mayfly.redis.ssl-context"));
    expected.addAll(List.of("mayfly.caches", "spring.cache.mayfly.hit-shortcut"));
    expected.add("management.health.mayfly.enabled");
    expected.add("management.endpoint.mayfly.access");
    expected.add("management.endpoint.mayfly.cache.time-to-live");

    assertThat(metadata().keySet()).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(metadata().values()).allSatisfy(p -> assertThat(p.getDescription()).isNotBlank());
  }

  /** The provider lists a section's settings when it refuses an unknown one. */
  private static List<String> providersNamesUnder(String section) {
    Properties settings = new Properties();
    settings.put(section + "unknown", "1");
    String refusal =
        catchThrowable(() -> new MayflyCachingProvider().getCacheManager(null, null, settings))
            .getMessage();
    String names = refusal.replaceFirst(".*The names here are (.*)\\.", "$1");
    return Arrays.stream(names.split(", ")).map(name -> section + name).toList();
  }

  private static Map<String, ConfigurationMetadataProperty> metadata() throws IOException {
    URL classes = MayflyProperties.class.getProtectionDomain().getCodeSource().getLocation();
    String path = classes + "META-INF/spring-configuration-metadata.json";
    try (InputStream json = URI.create(path).toURL().openStream()) {
      return ConfigurationMetadataRepositoryJsonBuilder.create(json).build().getAllProperties();
    }
  }
}
