package dev.mayfly.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.mayfly.Lifetime;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The file's name, its permissions and its bytes. */
final class SnapshotFileTest extends SnapshotFixture {
  record Seat(String row, int number) {}

  /** When the fixture was saved, this had a second component. */
  record Changed(int kept) {}

  /**
   * The fixture was saved at the fake clock's start, with a refresh after five minutes. Only "seat"
   * had been read.
   */
  private void installVersionOne() throws IOException {
    try (InputStream fixture = getClass().getResourceAsStream("version-1.snapshot")) {
      Files.copy(fixture, directory.resolve("orders_c517d94d315d3d05a781b8409871ad60.snapshot"));
    }
  }

  @Test
  void versionOneOpens() throws IOException {
    installVersionOne();
    caches.clock.advance(ofMinutes(5));

    var cache =
        open(SAVED.withExpireAfterAccess(ofMinutes(60)).withRefreshAfterWrite(ofMinutes(5)));

    assertThat(contentsOf(cache))
        .isEqualTo(Map.of("seat", new Seat("A", 12), 7L, List.of("x", "ü€"), "tagged", true));
    assertThat(cache.ttl(7L)).isEqualTo(300);
    assertThat(cache.invalidateTag("red")).isOne();
    cache.computeIfAbsent("seat", Lifetime.DEFAULT, key -> "refreshed");
    assertThat(cache.get("seat")).isEqualTo("refreshed");
  }

  @Test
  void entryWhoseClassHasChangedIsSkippedAndCounted() throws IOException {
    installVersionOne();

    assertThat(open(SAVED).containsKey("changed")).isFalse();
    assertThat(logged()).contains("loaded 3 entries", "skipped 1", Changed.class.getName());
  }

  @Test
  void openingConsumesTheFile() {
    save(Map.of("a", 1));
    assertThat(kindsOfFiles()).containsExactly("snapshot");

    open(SAVED);

    assertThat(files()).singleElement().satisfies(draft -> assertThat(draft).isEmptyFile());
  }

  @Test
  void everyCutAndEveryFlippedBitSetsTheFileAside() throws IOException {
    save(Map.of("a", 1, "b", 2));
    Path file = files().get(0);
    byte[] whole = Files.readAllBytes(file);
    CacheManager manager = manager();

    for (int i = 0; i < whole.length; i++) {
      byte[] flipped = whole.clone();
      flipped[i] ^= (byte) (1 << (i % 8));
      for (byte[] damaged : List.of(Arrays.copyOf(whole, i), flipped)) {
        Files.write(file, damaged);

        assertThat(manager.createCache("orders", SAVED)).isEmpty();

        assertThat(Path.of(file.toString().replace(".snapshot", ".unreadable")))
            .hasBinaryContent(damaged);
        manager.destroyCache("orders");
      }
    }
    assertThat(log.messages()).filteredOn(line -> line.contains("cold")).hasSize(2 * whole.length);
    assertThat(logged()).contains("not a snapshot", "format version", "torn or damaged");
    assertThat(files()).isEmpty();
  }

  @Test
  void anotherCachesFileIsSetAside() throws IOException {
    save(Map.of());
    Path ours = files().get(0);
    Files.delete(ours);
    try (var other = manager().createCache("users", SAVED)) {
      other.put("a", 1);
    }
    Files.move(files().get(0), ours);

    assertThat(open(SAVED)).isEmpty();
    assertThat(logged()).contains("another cache's");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void linkIsSetAsideAndItsTargetLeftAlone() throws IOException {
    save(Map.of("a", 1));
    Path file = files().get(0);
    Path target = Files.move(file, directory.resolve("elsewhere"));
    Files.createSymbolicLink(file, target);

    assertThat(open(SAVED)).isEmpty();
    assertThat(target).isNotEmptyFile();
  }

  @Test
  void anotherUsersFileIsSetAside() throws IOException {
    assumeThat(System.getProperty("user.name")).as("may give a file away").isEqualTo("root");
    save(Map.of("a", 1));
    var users = directory.getFileSystem().getUserPrincipalLookupService();
    Files.setOwner(files().get(0), users.lookupPrincipalByName("nobody"));

    assertThat(open(SAVED)).isEmpty();
    assertThat(logged()).contains("another user");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void fileAndNewDirectoryAreTheOwnersAlone() throws IOException {
    directory = directory.resolve("new");

    save(Map.of("a", 1));

    assertThat(modeOf(directory)).isEqualTo("rwx------");
    assertThat(modeOf(files().get(0))).isEqualTo("rw-------");
  }

  private static String modeOf(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  @Test
  void everyNameHasItsOwnFileInTheDirectoryEvenIfCaseIsIgnored() {
    directory = directory.resolve("inner");
    String longName = "x".repeat(1_000);
    List<String> names =
        List.of(
            "",
            ".",
            "..",
            "../up",
            "a/b",
            "a\\b",
            "a_b",
            "A_B",
            "a\0b",
            "CON",
            "*",
            "é",
            "e\u0301",
            "\ud800",
            "\ud801",
            longName,
            longName + "y",
            directory.getParent() + "/absolute");
    try (CacheManager manager = manager()) {
      names.forEach(name -> manager.createCache(name, SAVED).put("name", name));
    }

    assertThat(directory.getParent().toFile().list()).containsExactly("inner");
    assertThat(files().stream().map(file -> file.toString().toLowerCase(Locale.ROOT)).distinct())
        .hasSameSizeAs(names);
    CacheManager manager = manager();
    names.forEach(name -> assertThat(manager.createCache(name, SAVED).get("name")).isEqualTo(name));
  }

  @Test
  void cacheWorksWithoutItsDirectoryAndSaysSo() throws IOException {
    directory = Files.write(directory.resolve("file"), "text".getBytes(UTF_8));

    try (var cache = open(SAVED)) {
      cache.put("a", 1);
      assertThat(cache.get("a")).isEqualTo(1);
    }

    assertThat(logged()).contains("'orders'", "will not be saved", "snapshot-directory");
    assertThat(directory).hasContent("text");
  }

  @Test
  void snapshotThatCannotBeRemovedStopsTheCacheFromOpening() throws IOException {
    save(Map.of());
    Path file = files().get(0);
    Files.delete(file);
    Files.createDirectories(file.resolve("inside"));

    assertThatThrownBy(() -> open(SAVED.withSnapshot(false)))
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll("'orders'", file.toString(), "Delete it");
  }
}
