package dev.mayfly.internal.snapshot;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.mayfly.ValueCodec;
import dev.mayfly.internal.binary.Admission;
import dev.mayfly.internal.binary.BinaryCodec;
import dev.mayfly.internal.binary.EntryReader;
import dev.mayfly.internal.binary.EntryWriter;
import dev.mayfly.internal.classes.Libraries;
import dev.mayfly.internal.heap.SavedEntry;
import dev.mayfly.internal.store.RefreshTimes;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one cache's snapshot. They outlive releases; SnapshotFileTest opens a file of each
 * version. The header and each entry are one message of an {@link EntryWriter}.
 *
 * <pre>
 * file   = "MAYFLYSN" version:int32 header *entry 0:int32 crc32c:int32
 * header = cache-name codec-class-name
 * entry  = key value state:Long [refresh-at:Long *tag]
 * state  = [ deadline (48) | hits (7) | the value is the codec's bytes (1) | explicit (1) ]
 * </pre>
 */
final class SnapshotFormat<K, V> {
  private static final byte[] MAGIC = "MAYFLYSN".getBytes(US_ASCII);
  private static final int VERSION = 1;
  private static final int BUFFER_BYTES = 1 << 16;

  private static final long EXPLICIT = 1;
  private static final long ENCODED = 1 << 1;
  private static final int HITS_SHIFT = 2;
  private static final int HITS_MASK = 0x7F;
  private static final int DEADLINE_SHIFT = 9;

  private final String cacheName;
  private final BinaryCodec binary;
  private final @Nullable ValueCodec<V> custom;
  private final String customName;

  SnapshotFormat(String cacheName, ClassLoader loader, @Nullable ValueCodec<V> custom) {
    this.cacheName = cacheName;
    this.custom = custom;
    binary = new BinaryCodec(cacheName, loader, Admission.TRUSTING);
    customName = custom == null ? "" : custom.getClass().getName();
  }

  /** Checks a whole file, so that nothing is loaded from a damaged one. */
  static void verify(Path path) throws IOException {
    try (var file = new RandomAccessFile(path.toFile(), "r")) {
      byte[] magic = new byte[MAGIC.length];
      if (file.read(magic) != magic.length || !Arrays.equals(magic, MAGIC)) {
        throw new IOException("it is not a snapshot");
      }
      int version = file.readInt();
      if (version != VERSION) {
        throw new IOException(
            "it has format version %d, and this release reads %d".formatted(version, VERSION));
      }
      file.seek(0);
      var checksum = new CRC32C();
      byte[] buffer = new byte[BUFFER_BYTES];
      for (long left = file.length() - Integer.BYTES; left > 0; left -= buffer.length) {
        int length = (int) Math.min(left, buffer.length);
        file.readFully(buffer, 0, length);
        checksum.update(buffer, 0, length);
      }
      if (file.readInt() != (int) checksum.getValue()) {
        throw new IOException("it is torn or damaged");
      }
    }
  }

  private CacheException codecFailure(Exception cause) {
    return new CacheException(
        "The codec %s threw %s.".formatted(customName, cause.getClass().getName()), cause);
  }

  /** Writes one file. */
  final class Output {
    private final CRC32C checksum = new CRC32C();
    private final DataOutputStream out;
    private final EntryWriter entries;

    Output(OutputStream file) throws IOException {
      out =
          new DataOutputStream(
              new BufferedOutputStream(new CheckedOutputStream(file, checksum), BUFFER_BYTES));
      out.write(MAGIC);
      out.writeInt(VERSION);
      entries = new EntryWriter(binary, out);
      entries.write(cacheName, customName);
    }

    /** Writes an entry, or throws an unchecked exception and leaves the file as it was. */
    void write(SavedEntry<K, V> entry) throws IOException {
      K key = entry.key();
      requireFindable(key);
      byte[] encoded = encode(entry.value());
      Object value = encoded != null ? encoded : entry.value();
      long state =
          (entry.deadline() << DEADLINE_SHIFT)
              | ((long) entry.hits() << HITS_SHIFT)
              | (encoded != null ? ENCODED : 0)
              | (entry.explicit() ? EXPLICIT : 0);
      if (entry.refreshAt() == RefreshTimes.NEVER && entry.tags().isEmpty()) {
        entries.write(key, value, state);
      } else {
        List<Object> parts = new ArrayList<>(List.of(key, value, state, entry.refreshAt()));
        parts.addAll(entry.tags());
        entries.write(parts.toArray());
      }
    }

    /** A key that comes back as another would answer for that one. */
    private void requireFindable(K key) {
      if (!(key instanceof String || key instanceof Long || key instanceof Integer)
          && !key.equals(binary.decode(binary.encode(key), 0))) {
        throw new CacheException(
            "A key of type %s does not equal its saved form. Give it an equals that reads no transient field."
                .formatted(key.getClass().getTypeName()));
      }
    }

    private byte @Nullable [] encode(V value) {
      try {
        return custom == null || Libraries.isSpringsNull(value)
            ? null
            : requireNonNull(custom.encode(value));
      } catch (IOException | RuntimeException e) {
        throw codecFailure(e);
      }
    }

    void finish() throws IOException {
      entries.finish();
      out.flush();
      out.writeInt((int) checksum.getValue());
      out.flush();
    }
  }

  /** Reads one file, which has been {@link #verify verified}. */
  final class Input {
    private final EntryReader entries;
    private final boolean sameCodec;

    Input(InputStream file) throws IOException {
      var in = new DataInputStream(new BufferedInputStream(file, BUFFER_BYTES));
      in.skipNBytes(MAGIC.length + Integer.BYTES);
      entries = new EntryReader(binary, in);
      List<@Nullable Object> header = entries.read();
      if (header == null || !cacheName.equals(header.get(0))) {
        throw new IOException("it is another cache's");
      }
      sameCodec = customName.equals(header.get(1));
    }

    /** Returns null after the last entry. After an unchecked exception, the next may be read. */
    @SuppressWarnings("unchecked") // The cache checks the types, as it does for a put.
    @Nullable SavedEntry<K, V> read() throws IOException {
      List<@Nullable Object> parts = entries.read();
      if (parts == null) {
        return null;
      }
      Object value = requireNonNull(parts.get(1));
      long state = (Long) requireNonNull(parts.get(2));
      boolean plain = parts.size() == 3;
      return new SavedEntry<>(
          (K) requireNonNull(parts.get(0)),
          (state & ENCODED) != 0 ? decode((byte[]) value) : (V) value,
          state >>> DEADLINE_SHIFT,
          (state & EXPLICIT) != 0,
          plain ? RefreshTimes.NEVER : (Long) requireNonNull(parts.get(3)),
          plain ? List.of() : parts.stream().skip(4).map(String.class::cast).toList(),
          (int) (state >>> HITS_SHIFT) & HITS_MASK);
    }

    private V decode(byte[] bytes) {
      if (custom == null || !sameCodec) {
        throw new CacheException("Its value was saved by a codec that the cache no longer has.");
      }
      try {
        return requireNonNull(custom.decode(bytes));
      } catch (IOException | RuntimeException e) {
        throw codecFailure(e);
      }
    }
  }
}
