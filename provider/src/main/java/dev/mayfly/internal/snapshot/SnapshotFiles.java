package dev.mayfly.internal.snapshot;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One cache's files, and the rules by which processes share them.
 *
 * <p>While the cache is open it has an empty, locked <em>draft</em>. Closing fills the draft and
 * renames it to the snapshot. Any other draft belongs to an instance that is running or has
 * crashed, and that may have changed the data since the snapshot was made. So a snapshot is loaded
 * only if there is no other draft, and saved only if no other is locked. SnapshotProcessTest kills
 * a process at each step.
 *
 * <p>One lock file would not do: its holder's snapshot would outlive the changes of an instance
 * that never got the lock.
 */
final class SnapshotFiles {
  private static final int LONGEST_READABLE_NAME = 48;
  private static final String DRAFT = ".draft";

  /**
   * Marks this JVM's drafts, whichever class loader made them. They are never probed, since POSIX
   * drops a process's lock when it closes any descriptor of the file.
   */
  private static final String THIS_JVM =
      "."
          + ProcessHandle.current().pid()
          + "-"
          + ManagementFactory.getRuntimeMXBean().getStartTime()
          + "-";

  final Path snapshot;
  final Path setAside;
  private final Path directory;
  private final String stem;

  SnapshotFiles(Path directory, String cacheName) {
    this.directory = directory;
    stem = stemOf(cacheName);
    snapshot = directory.resolve(stem + ".snapshot");
    setAside = directory.resolve(stem + ".unreadable");
  }

  /** A part for people, and a digest that tells apart the names which that part confuses. */
  private static String stemOf(String cacheName) {
    String readable =
        cacheName
            .substring(0, Math.min(cacheName.length(), LONGEST_READABLE_NAME))
            .replaceAll("[^A-Za-z0-9]", "_")
            .toLowerCase(Locale.ROOT);
    // Not through a charset, which would merge lone surrogates.
    ByteBuffer chars = ByteBuffer.allocate(Character.BYTES * cacheName.length());
    chars.asCharBuffer().put(cacheName);
    return readable + "_" + UUID.nameUUIDFromBytes(chars.array()).toString().replace("-", "");
  }

  /** Creates and locks a draft, and the directory if need be. */
  Draft newDraft() throws IOException {
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory, permissions("rwx------"));
    }
    while (true) {
      Path path = Files.createTempFile(directory, stem + THIS_JVM, DRAFT, permissions("rw-------"));
      // A stream, since an interrupt would close a channel.
      var draft = new Draft(path, new FileOutputStream(path.toFile()));
      boolean locked = false;
      try {
        // Until it is locked, another process may take it for a crashed one's and delete it.
        locked = draft.out.getChannel().tryLock() != null && Files.exists(path);
        if (locked) {
          return draft;
        }
      } finally {
        if (!locked) {
          draft.delete();
        }
      }
    }
  }

  private FileAttribute<?>[] permissions(String mode) {
    return directory.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
        }
        : new FileAttribute<?>[0];
  }

  /**
   * Returns whether another instance has the cache open. If it does, or has crashed, this deletes
   * the snapshot, and only then what the crash left behind.
   */
  boolean yieldToOthers(@Nullable Draft own) throws IOException {
    List<Path> others = new ArrayList<>();
    try (DirectoryStream<Path> drafts = Files.newDirectoryStream(directory, this::isDraft)) {
      drafts.forEach(others::add);
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    if (own != null) {
      others.remove(own.path);
    }
    if (!others.isEmpty()) {
      deleteSnapshot();
    }
    others.removeIf(this::deleteIfAbandoned);
    return !others.isEmpty();
  }

  private boolean isDraft(Path file) {
    String name = file.getFileName().toString();
    return name.startsWith(stem + ".")
        && name.endsWith(DRAFT)
        && Files.isRegularFile(file, NOFOLLOW_LINKS);
  }

  private boolean deleteIfAbandoned(Path draft) {
    if (!draft.getFileName().toString().startsWith(stem + THIS_JVM)) {
      try (FileChannel channel = FileChannel.open(draft)) {
        if (channel.tryLock(0, Long.MAX_VALUE, /* shared= */ true) != null) {
          Files.delete(draft);
        }
      } catch (IOException | OverlappingFileLockException e) {
        // It has just gone, or else it counts as in use.
      }
    }
    return Files.notExists(draft);
  }

  boolean hasSnapshot() {
    return Files.exists(snapshot, NOFOLLOW_LINKS);
  }

  /** Reading a snapshot runs the code of the classes that it names, so no stranger's is read. */
  void requireTrusted(Draft own) throws IOException {
    if (!Files.isRegularFile(snapshot, NOFOLLOW_LINKS)) {
      throw new IOException("it is not a regular file");
    } else if (!Files.getOwner(snapshot).equals(Files.getOwner(own.path))) {
      throw new IOException("it belongs to another user");
    }
  }

  void deleteSnapshot() throws IOException {
    if (hasSnapshot()) {
      Files.deleteIfExists(snapshot);
      syncDirectory();
    }
  }

  void setSnapshotAside() throws IOException {
    Files.move(snapshot, setAside, ATOMIC_MOVE);
    syncDirectory();
  }

  /** Deletes all but the drafts that are in use. */
  void deleteAll() throws IOException {
    if (Files.isDirectory(directory)) {
      deleteSnapshot();
      Files.deleteIfExists(setAside);
      yieldToOthers(null);
    }
  }

  /** Keeps a power cut from undoing a rename or a deletion. */
  private void syncDirectory() {
    boolean interrupted = Thread.interrupted();
    try (FileChannel channel = FileChannel.open(directory)) {
      channel.force(true);
    } catch (IOException e) {
      // Windows and some network file systems cannot do it.
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** The file that shows a cache to be open, and becomes its snapshot. */
  final class Draft {
    final FileOutputStream out;
    private final Path path;

    private Draft(Path path, FileOutputStream out) {
      this.path = path;
      this.out = out;
    }

    /** Makes it the snapshot, in one step. It fails if the draft has been deleted. */
    void publish() throws IOException {
      out.getFD().sync();
      out.close();
      Files.move(path, snapshot, ATOMIC_MOVE);
      syncDirectory();
    }

    void delete() throws IOException {
      out.close();
      Files.deleteIfExists(path);
    }
  }
}
