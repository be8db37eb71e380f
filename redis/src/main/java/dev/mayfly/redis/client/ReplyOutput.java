package dev.mayfly.redis.client;

import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.CommandOutput;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects a reply of any shape: null, a {@code byte[]}, a number, a boolean or a list of those. A
 * map is a list of its keys and values in turn. Lettuce's own outputs each expect one shape.
 */
final class ReplyOutput extends CommandOutput<byte[], byte[], Object> {
  private final Deque<List<@Nullable Object>> unfinished = new ArrayDeque<>(2);

  ReplyOutput() {
    super(ByteArrayCodec.INSTANCE, null);
  }

  @Override
  public void set(@Nullable ByteBuffer bytes) {
    add(bytes == null ? null : codec.decodeValue(bytes));
  }

  @Override
  public void set(long integer) {
    add(integer);
  }

  @Override
  public void set(double number) {
    add(number);
  }

  @Override
  public void set(boolean value) {
    add(value);
  }

  @Override
  public void multi(int count) {
    List<@Nullable Object> list = new ArrayList<>();
    add(count < 0 ? null : list);
    unfinished.push(list);
  }

  @Override
  public void complete(int depth) {
    if (unfinished.size() > depth) {
      unfinished.pop();
    }
  }

  private void add(@Nullable Object value) {
    if (unfinished.isEmpty()) {
      output = value;
    } else {
      unfinished.element().add(value);
    }
  }
}
