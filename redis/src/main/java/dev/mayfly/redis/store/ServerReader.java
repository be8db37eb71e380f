package dev.mayfly.redis.store;

import dev.mayfly.redis.format.Format;
import dev.mayfly.redis.format.Stored;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads with plain commands, since a read needs no script. */
record ServerReader(Keyspace keyspace, Format<?, ?> format) implements Reader {
  @Override
  public @Nullable Stored get(String name) {
    return format.read(keyspace.call(CommandType.GET, name));
  }

  @Override
  public @Nullable Stored[] getAll(List<String> names) {
    byte[][] keys = names.stream().map(keyspace.layout::entryKey).toArray(byte[][]::new);
    return keyspace.client.getAll(keys).stream().map(format::read).toArray(Stored[]::new);
  }
}
