package dev.mayfly.redis.store;

import dev.mayfly.internal.store.Reply;
import dev.mayfly.redis.format.Format;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads with plain commands, since a read needs no script. */
record ServerReader(Keyspace keyspace, Format<?, ?> format) implements Reader {
  @Override
  public Reply<@Nullable Object[]> getAll(List<String> names) {
    if (names.size() == 1) {
      return keyspace
          .send(keyspace.command(CommandType.GET, names.get(0)))
          .then(record -> new Object[] {format.read(record)});
    }
    byte[][] keys = names.stream().map(keyspace.layout::entryKey).toArray(byte[][]::new);
    return keyspace
        .replyOf(keyspace.client.sendGetAll(keys))
        .then(records -> records.stream().map(format::read).toArray());
  }
}
