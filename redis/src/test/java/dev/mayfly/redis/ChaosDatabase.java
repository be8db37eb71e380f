package dev.mayfly.redis;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** What the processes of {@link ChaosTest} share in a mapped file: a version a row, and a clock. */
final class ChaosDatabase {
  static final int ROWS = 90;

  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final ByteBuffer memory;

  ChaosDatabase(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
      memory = channel.map(FileChannel.MapMode.READ_WRITE, 0, (ROWS + 1L) * Long.BYTES);
    }
  }

  long version(int row) {
    return (long) LONGS.getVolatile(memory, row * Long.BYTES);
  }

  /** Returns the row's new version. */
  long update(int row) {
    return (long) LONGS.getAndAdd(memory, row * Long.BYTES, 1L) + 1;
  }

  /** Returns a later time than any process has had. */
  long tick() {
    return update(ROWS);
  }
}
