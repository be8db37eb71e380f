package dev.mayfly.internal.snapshot;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.heap.SavableStore;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Store;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** One manager's snapshot directory. */
public final class Snapshots {
  static final System.Logger LOGGER = System.getLogger("dev.mayfly");

  private final Path directory;
  private final ClassLoader classLoader;

  /** Those of the caches that are open, or still saving. */
  private final Set<Snapshot<?, ?>> unsaved = ConcurrentHashMap.newKeySet();

  public Snapshots(Path directory, ClassLoader classLoader) {
    this.directory = directory;
    this.classLoader = classLoader;
  }

  /**
   * Takes the last step in opening a cache, with or without {@code snapshot = true}. Afterwards no
   * snapshot of it is left, since the cache's first write would make that stale.
   *
   * @return what saves the cache when it closes, or null if nothing will
   * @throws CacheException if a snapshot cannot be removed
   */
  public <K, V> @Nullable Snapshot<K, V> open(
      String name,
      MayflyConfiguration<K, V> configuration,
      Store<K, V> store,
      Snapshot.Scale<K, V> scale) {
    var files = new SnapshotFiles(directory, name);
    if (store instanceof SavableStore<K, V> savable) {
      var format =
          new SnapshotFormat<K, V>(name, classLoader, configuration.getValueCodec().orElse(null));
      try {
        return load(new Snapshot<>(name, savable, format, files, unsaved::remove), scale);
      } catch (IOException e) {
        store.drop(Selection.ALL, Store.Drop.SILENTLY);
        LOGGER.log(
            Level.WARNING,
            "Cache '%s' starts cold and will not be saved, since it cannot use %s: %s. Set snapshot-directory to a directory that it can write."
                .formatted(name, directory, e));
      }
    }
    try {
      files.deleteSnapshot();
      return null;
    } catch (IOException e) {
      throw cannotDelete(name, files, e);
    }
  }

  private <K, V> Snapshot<K, V> load(Snapshot<K, V> snapshot, Snapshot.Scale<K, V> scale)
      throws IOException {
    unsaved.add(snapshot);
    try {
      snapshot.load(scale);
      return snapshot;
    } catch (IOException | RuntimeException | Error e) {
      snapshot.abandon();
      throw e;
    }
  }

  /** Deletes a cache's files, and keeps it from being saved if it is open or closing. */
  public void destroy(String name) {
    unsaved.stream().filter(each -> each.cacheName.equals(name)).forEach(Snapshot::abandon);
    var files = new SnapshotFiles(directory, name);
    try {
      files.deleteAll();
    } catch (IOException e) {
      throw cannotDelete(name, files, e);
    }
  }

  private static CacheException cannotDelete(String name, SnapshotFiles files, IOException cause) {
    return new CacheException(
        "Cache '%s' cannot delete %s, which would bring back old data at a later start. Delete it, or make its directory writable."
            .formatted(name, files.snapshot),
        cause);
  }
}
