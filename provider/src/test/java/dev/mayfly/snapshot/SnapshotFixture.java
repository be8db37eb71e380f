package dev.mayfly.snapshot;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.testing.RecordingLog;
import dev.mayfly.testing.TestCaches;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.CacheManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Starts one manager after another on one directory and one fake clock. */
abstract class SnapshotFixture {
  static final MayflyConfiguration<Object, Object> SAVED =
      MayflyConfiguration.of(Object.class, Object.class).withSnapshot(true);

  @RegisterExtension final RecordingLog log = new RecordingLog();
  final TestCaches caches = new TestCaches();
  @TempDir Path directory;

  @AfterEach
  void closeWhileTheDirectoryIsThere() {
    caches.provider.close();
  }

  CacheManager manager() {
    return caches.manager(
        Map.of("mayfly.hz", "0", "mayfly.snapshot-directory", directory.toString()));
  }

  <K, V> MayflyCache<K, V> open(MayflyConfiguration<K, V> configuration) {
    return MayflyCache.of(manager().createCache("orders", configuration));
  }

  void save(Map<?, ?> entries) {
    try (var cache = open(SAVED)) {
      cache.putAll(entries);
    }
  }

  static Map<Object, Object> contentsOf(Cache<?, ?> cache) {
    var contents = new HashMap<>();
    cache.forEach(entry -> contents.put(entry.getKey(), entry.getValue()));
    return contents;
  }

  List<Path> files() {
    try (Stream<Path> files = Files.list(directory)) {
      return files.toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the extension of each file. */
  List<String> kindsOfFiles() {
    return files().stream().map(file -> file.toString().replaceAll(".*\\.", "")).toList();
  }

  String logged() {
    return String.join("\n", log.messages());
  }
}
