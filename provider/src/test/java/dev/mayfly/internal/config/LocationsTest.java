package dev.mayfly.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocationsTest extends SettingsFixture {
  private static final String HZ_7 = "mayfly.hz = 7";

  @Test
  void fileIsFoundByEveryFormOfItsUri() throws URISyntaxException {
    String absolute = write("my app/shop.conf", HZ_7).getPath();
    String relative = Path.of("").toAbsolutePath().relativize(Path.of(absolute)).toString();

    assertThat(
            new URI[] {
              new URI("file", null, absolute, null),
              new URI("file", "localhost", absolute, null),
              new URI("file", null, absolute, "second-manager"),
              new URI("file", relative, null),
              new URI(null, null, absolute, null),
              new URI(null, null, relative, null)
            })
        .allSatisfy(uri -> assertThat(load(uri).hz()).isEqualTo(7));
  }

  @ParameterizedTest
  @ValueSource(strings = {"classpath:conf/a.conf", "classpath:/conf/a.conf", "conf/a.conf"})
  void resourceIsFoundWithTheManagersClassLoader(String uri) throws IOException {
    URI jar = jar(Map.of("conf/a.conf", "include \"b\"", "conf/b.conf", HZ_7));

    try (var loader = new URLClassLoader(new URL[] {jar.toURL()})) {
      assertThat(load(URI.create(uri), loader, new Properties()).hz()).isEqualTo(7);
    }
  }

  @Test
  void jarIsReadAfreshEachTime() throws IOException {
    URI uri = URI.create("jar:" + jar(Map.of("a.conf", HZ_7)) + "!/a.conf");
    assertThat(load(uri).hz()).isEqualTo(7);

    jar(Map.of("a.conf", "mayfly { hz = 80 }"));

    assertThat(load(uri).hz()).isEqualTo(80);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "file:/no/such.conf",
        "file:/no/such",
        "file:/",
        "jar:file:/no/such.jar!/a.conf",
        "jar:nested:/no/such.jar/!BOOT-INF/classes/!/a.conf",
        "classpath:no-such.conf",
        "no-such.conf",
        "no-such.properties",
        "no/such.json"
      })
  void fileThatCannotBeReadIsNamed(String uri) {
    assertRefused(() -> load(URI.create(uri)))
        .withMessageStartingWith("Cannot read the settings in " + uri + ": ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"shop", "com.shop.Caches", "urn:shop", "", "mayfly:default"})
  void anyOtherUriOnlyNamesAManager(String uri) {
    assertThat(logOf(() -> assertThat(load(URI.create(uri)).hz()).isEqualTo(10))).isEmpty();
  }

  @Test
  void everyKindOfIncludeIsRead() {
    write("sub/beside.conf", "include \"../up.properties\"");
    write("up.properties", "mayfly.caches.a.statistics=true");
    String path = write("b.conf", "mayfly.caches.b {}").getPath();
    URI uri = write("c.json", "{\"mayfly\": {\"caches\": {\"c\": {}}}}");

    Settings settings =
        file(
            "shop.conf",
            "include \"sub/beside\"\ninclude file(\"%s\")\ninclude url(\"%s\")"
                .formatted(path, uri));

    assertThat(settings.declaredCaches()).containsExactlyInAnyOrder("a", "b", "c");
  }

  @Test
  void mistakeInAnIncludedFileIsPlacedThere() {
    write("base.conf", "\nmayfly.hz = fast");

    assertRefused(() -> file("shop.conf", "include \"base.conf\""))
        .withMessageContaining("base.conf:2");
  }

  @Test
  void missingOrCircularIncludeIsRefused() {
    assertRefused(() -> file("shop.conf", "include \"gone.conf\""))
        .withMessageContainingAll("gone.conf", "shop.conf");
    assertRefused(() -> file("shop.conf", "include classpath(\"gone.conf\")"))
        .withMessageContaining("classpath:gone.conf");
    assertRefused(() -> file("shop.conf", "include \"shop.conf\""))
        .withMessageContaining("include itself");
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void nothingIsFetchedFromTheNetwork() throws IOException {
    try (var server = ServerSocketChannel.open()) {
      server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      server.configureBlocking(false);
      String host = "//127.0.0.1:" + server.socket().getLocalPort();
      String http = "http:" + host + "/a.conf";

      assertThat(logOf(() -> load(URI.create(http))))
          .singleElement()
          .asString()
          .contains("only names a manager");
      for (String uri :
          new String[] {
            "jar:http:" + host + "/a.jar!/a.conf",
            "jar:file:" + host + "/a.jar!/a.conf",
            "file:" + host + "/a.conf",
            "file://" + host + "/a.conf",
            host + "/a.conf"
          }) {
        assertRefused(() -> load(URI.create(uri))).withMessageContaining("never fetches");
        assertRefused(() -> hocon("include \"" + uri + "\""))
            .withMessageContaining("never fetches");
      }
      assertRefused(() -> hocon("include \"" + http + "\"")).withMessageContaining("never fetches");
      assertRefused(() -> hocon("include url(\"" + http + "\")"))
          .withMessageContaining("never fetches");

      assertThat(server.accept()).isNull();
    }
  }
}
