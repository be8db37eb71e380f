package dev.mayfly.internal.binary;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.util.ArrayList;
import java.util.List;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Reads what an {@link EntryWriter} wrote. For one thread. */
public final class EntryReader {
  private final BinaryCodec codec;
  private final DataInputStream in;
  private final List<TypeReader> declared = new ArrayList<>();

  /** The caller buffers {@code in}, and closes it. */
  public EntryReader(BinaryCodec codec, DataInputStream in) {
    this.codec = codec;
    this.in = in;
  }

  /**
   * Returns the values of the next entry, or null after the last.
   *
   * @throws CacheException if this entry does not fit this JVM's classes. The next may.
   * @throws IOException if the file is torn or damaged, and nothing more can be read
   */
  public @Nullable List<@Nullable Object> read() throws IOException {
    int length = in.readInt();
    if (length == EntryWriter.END) {
      return null;
    }
    ByteReader message;
    try {
      // Grows with what arrives, so a damaged length cannot ask for a huge array.
      message = Wire.open(in.readNBytes(length), 0);
      codec.readDescriptors(message, declared);
    } catch (RuntimeException e) {
      throw (IOException) new StreamCorruptedException("An entry is damaged").initCause(e);
    }
    try {
      List<@Nullable Object> values = new ArrayList<>(4);
      while (message.remaining() > 0) {
        values.add(new Decoder(codec, declared, message).readValue());
      }
      return values;
    } catch (Throwable e) {
      throw codec.cannotRead(e);
    }
  }
}
