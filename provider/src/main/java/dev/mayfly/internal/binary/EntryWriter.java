package dev.mayfly.internal.binary;

import java.io.DataOutput;
import java.io.IOException;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Writes many entries to one file, for an {@link EntryReader}. Each class is described once, and
 * each entry has a length and a checksum. For one thread.
 */
public final class EntryWriter {
  static final int END = 0;

  private final MessageWriter messages;
  private final DataOutput out;

  /** The caller buffers {@code out}, and closes it. */
  public EntryWriter(BinaryCodec codec, DataOutput out) {
    messages = new MessageWriter(codec);
    this.out = out;
  }

  /**
   * Writes one entry, such as a key, a value and a deadline. Its values share no objects.
   *
   * @throws CacheException if one cannot be encoded. Nothing is written, and other entries may
   *     follow.
   */
  public void write(@Nullable Object... values) throws IOException {
    try {
      for (Object value : values) {
        messages.add(value);
      }
    } catch (CacheException e) {
      messages.abandon();
      throw e;
    }
    byte[] message = messages.finish();
    out.writeInt(message.length);
    out.write(message);
  }

  /** Marks the end, without which a reader takes the file to be torn. */
  public void finish() throws IOException {
    out.writeInt(END);
  }
}
