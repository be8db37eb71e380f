package dev.mayfly.redis.store;

import dev.mayfly.redis.format.Format;
import dev.mayfly.redis.format.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol.Command;

/** Reads with plain commands, since a read needs no script. */
record ServerReader(Keyspace keyspace, Format<?, ?> format) implements Reader {
  @Override
  public @Nullable Stored get(String name) {
    return format.read(keyspace.call(Command.GET, name));
  }

  @Override
  public @Nullable Stored[] getAll(List<String> names) {
    byte[][] keys = names.stream().map(keyspace.layout::entryKey).toArray(byte[][]::new);
    return keyspace.client.getAll(keys).stream().map(format::read).toArray(Stored[]::new);
  }
}
