package dev.mayfly.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeftoversTest extends SettingsFixture {
  private static final String CAFFEINE = "caffeine.jcache { default.policy.maximum.size = 500 }";

  @ParameterizedTest
  @ValueSource(
      strings = {"ehcache.xml", "classpath:ehcache.xml", "file:conf/Cache.XML", "redisson.yaml"})
  void anotherProvidersFileLeadsToTheMigrationPage(String uri) {
    assertRefused(() -> load(URI.create(uri))).withMessageContaining("docs/migrating.md");
  }

  @Test
  void caffeinesFileAsTheManagersLeadsToTheMigrationPage() {
    assertRefused(() -> file("caches.conf", CAFFEINE)).withMessageContaining("docs/migrating.md");
  }

  @ParameterizedTest
  @ValueSource(strings = {CAFFEINE, "akka {}\r\ncaffeine {\r\n  jcache {}\r\n}"})
  void caffeinesSettingsOnTheClassPathStopTheManager(String text) {
    assertRefused(() -> besideApplicationConf(text, "mayfly.defaults.statistics", true))
        .withMessageContaining("application.conf")
        .withMessageContaining("docs/migrating.md");
  }

  @Test
  void caffeinesSettingsAreIgnoredOnceMayflyHasItsOwn() throws IOException {
    Settings settings = besideApplicationConf(CAFFEINE, "mayfly.defaults.max-entries", 500);

    assertThat(cache(settings, "a").getMaxEntries()).hasValue(500);
  }

  @ParameterizedTest
  @ValueSource(strings = {"akka { host = ${HOST}", "# caffeine.jcache { }"})
  void otherLibrariesSettingsAreLeftAlone(String text) throws IOException {
    assertThat(cache(besideApplicationConf(text), "a")).isEqualTo(OPEN);
  }

  private Settings besideApplicationConf(String text, Object... settings) throws IOException {
    write("application.conf", text);
    try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, null)) {
      return load(NO_FILE, loader, properties(settings));
    }
  }
}
