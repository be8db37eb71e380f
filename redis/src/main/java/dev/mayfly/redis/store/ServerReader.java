package dev.mayfly.redis.store;

import dev.mayfly.internal.store.Reply;
import dev.mayfly.redis.format.Format;
import dev.mayfly.redis.format.Records;
import dev.mayfly.redis.store.Keyspace.Snapshot;
import io.lettuce.core.protocol.CommandType;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads with plain commands. Only tagged entries on a server that evicts need a script, which makes
 * sure that their tags' indexes still list them.
 */
final class ServerReader implements Reader {
  private final Keyspace keyspace;
  private final Format<?, ?> format;
  private final Evictions evictions;
  private volatile boolean hasSeenTags;

  ServerReader(Keyspace keyspace, Format<?, ?> format, Evictions evictions) {
    this.keyspace = keyspace;
    this.format = format;
    this.evictions = evictions;
  }

  @Override
  public Reply<@Nullable Object[]> getAll(List<String> names) {
    if (!hasSeenTags) {
      return plain(names).then(records -> valuesIn(checkedIfTagged(names, records)));
    }
    return (evictions.areRuledOut() ? plain(names) : checked(names)).then(this::valuesIn);
  }

  private Reply<List<@Nullable Object>> plain(List<String> names) {
    if (names.size() == 1) {
      return keyspace
          .send(keyspace.command(CommandType.GET, names.get(0)))
          .then(Collections::singletonList);
    }
    byte[][] keys = names.stream().map(keyspace.layout::entryKey).toArray(byte[][]::new);
    return keyspace.replyOf(keyspace.client.sendGetAll(keys));
  }

  private Reply<List<@Nullable Object>> checked(List<String> names) {
    return keyspace
        .snapshots(names)
        .then(snapshots -> snapshots.stream().<@Nullable Object>map(Snapshot::record).toList());
  }

  private List<@Nullable Object> checkedIfTagged(
      List<String> names, List<@Nullable Object> records) {
    for (Object record : records) {
      if (Records.hasTags(record)) {
        hasSeenTags = true;
        return evictions.areRuledOut() ? records : checked(names).await();
      }
    }
    return records;
  }

  private @Nullable Object[] valuesIn(List<@Nullable Object> records) {
    @Nullable Object[] values = new Object[records.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = format.read(records.get(i));
    }
    return values;
  }
}
