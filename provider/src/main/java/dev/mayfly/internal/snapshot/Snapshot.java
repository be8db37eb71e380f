package dev.mayfly.internal.snapshot;

import static dev.mayfly.internal.snapshot.Snapshots.LOGGER;

import dev.mayfly.internal.heap.SavableStore;
import dev.mayfly.internal.heap.SavedEntry;
import dev.mayfly.internal.snapshot.SnapshotFiles.Draft;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Store;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.util.function.Consumer;

/** Moves one open cache's entries in from its file, and out again when it closes. */
public final class Snapshot<K, V> {
  /** The cache's say in what is loaded. */
  public interface Scale<K, V> {
    /** Returns an entry's weight, or throws if a put would refuse the entry. */
    int weigh(K key, V value, Object stored);
  }

  final String cacheName;
  private final SavableStore<K, V> store;
  private final SnapshotFormat<K, V> format;
  private final SnapshotFiles files;
  private final Draft draft;
  private final Consumer<Snapshot<?, ?>> onEnd;

  /** Set by any thread, also while another saves. */
  private volatile boolean abandoned;

  Snapshot(
      String cacheName,
      SavableStore<K, V> store,
      SnapshotFormat<K, V> format,
      SnapshotFiles files,
      Consumer<Snapshot<?, ?>> onEnd)
      throws IOException {
    this.cacheName = cacheName;
    this.store = store;
    this.format = format;
    this.files = files;
    this.onEnd = onEnd;
    draft = files.newDraft();
  }

  /**
   * Fills the store, and consumes the file. If this throws, the store must not be used as it is.
   */
  void load(Scale<K, V> scale) throws IOException {
    if (files.yieldToOthers(draft)) {
      LOGGER.log(
          Level.WARNING,
          "Cache '%s' starts cold, since another instance has it open in %s. Only the last to close will save. Give each instance its own snapshot-directory."
              .formatted(cacheName, files.snapshot.getParent()));
    } else if (files.hasSnapshot()) {
      try {
        files.requireTrusted(draft);
        SnapshotFormat.verify(files.snapshot);
        read(scale);
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        store.drop(Selection.ALL, Store.Drop.SILENTLY);
        files.setSnapshotAside();
        LOGGER.log(
            Level.WARNING,
            "Cache '%s' starts cold, since it cannot read its snapshot: %s. The file is now %s, and may be deleted."
                .formatted(
                    cacheName,
                    e.getClass() == IOException.class ? e.getMessage() : e,
                    files.setAside));
      }
      files.deleteSnapshot();
    }
  }

  private void read(Scale<K, V> scale) throws IOException {
    var tally = new Tally();
    try (var file = new FileInputStream(files.snapshot.toFile())) {
      SnapshotFormat<K, V>.Input input = format.new Input(file);
      for (long now = store.now(); readEntry(input, scale, now, tally); ) {}
    }
    store.finishRestoring();
    tally.log(
        "Cache '%s' loaded %d entries from its snapshot; %d had expired, and %d did not fit."
            .formatted(cacheName, tally.done, tally.expired, tally.leftOut));
  }

  /** Returns false at the end of the file. */
  private boolean readEntry(
      SnapshotFormat<K, V>.Input input, Scale<K, V> scale, long now, Tally tally)
      throws IOException {
    try {
      SavedEntry<K, V> entry = input.read();
      if (entry == null) {
        return false;
      } else if (entry.deadline() <= now) {
        tally.expired++;
        return true;
      }
      Object stored = store.codec().encode(entry.value());
      int weight = scale.weigh(entry.key(), entry.value(), stored);
      if (store.restore(entry.withValue(stored), weight, now)) {
        tally.done++;
      } else {
        tally.leftOut++;
      }
    } catch (RuntimeException | LinkageError e) {
      tally.skip(e);
    }
    return true;
  }

  /**
   * Saves the entries of a cache that has stopped taking calls. A failure is logged, and leaves no
   * file.
   *
   * @param endOfGraceNanos until when it may wait for the writes that are under way
   */
  public synchronized void save(long endOfGraceNanos) {
    try {
      if (abandoned) {
        return;
      } else if (files.yieldToOthers(draft)) {
        LOGGER.log(
            Level.WARNING,
            "Cache '%s' saves no snapshot, since another instance still has it open in %s. Give each instance its own snapshot-directory."
                .formatted(cacheName, files.snapshot.getParent()));
        return;
      }
      // One can be there only if another instance published it just as this one opened.
      files.deleteSnapshot();
      write(endOfGraceNanos);
    } catch (IOException | UncheckedIOException e) {
      if (!abandoned) {
        LOGGER.log(
            Level.WARNING,
            "Cache '%s' could not save %s, and will start cold: %s. Check the directory's space and permissions."
                .formatted(cacheName, files.snapshot, e.getMessage()));
      }
    } finally {
      abandon();
    }
  }

  private void write(long endOfGraceNanos) throws IOException {
    var tally = new Tally();
    SnapshotFormat<K, V>.Output output = format.new Output(draft.out);
    store.save(endOfGraceNanos, entry -> writeEntry(output, entry, tally));
    output.finish();
    draft.publish();
    tally.log(
        "Cache '%s' saved %d entries to %s.".formatted(cacheName, tally.done, files.snapshot));
  }

  private void writeEntry(
      SnapshotFormat<K, V>.Output output, SavedEntry<K, Object> entry, Tally tally) {
    try {
      if (abandoned) {
        throw new IOException("the cache has been destroyed");
      }
      output.write(entry.withValue(store.codec().decode(entry.value())));
      tally.done++;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (RuntimeException | LinkageError e) {
      tally.skip(e);
    }
  }

  /** Gives up the draft, after which nothing is saved. */
  void abandon() {
    abandoned = true;
    deleteDraft();
  }

  /** Waits for a saving that is under way, which stops at its next entry. */
  private synchronized void deleteDraft() {
    try {
      draft.delete();
    } catch (IOException e) {
      LOGGER.log(
          Level.WARNING,
          "Cache '%s' could not delete the draft of its snapshot: %s. The next start will."
              .formatted(cacheName, e));
    } finally {
      onEnd.accept(this);
    }
  }
}
