package dev.mayfly.redis.client;

import static java.util.Objects.requireNonNull;

import dev.mayfly.StoreUnavailableException.Outcome;
import io.lettuce.core.protocol.CommandType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Pages of matching keys from each primary in turn. A page may be empty or repeat a key.
 *
 * <p>A cursor means something only to the process that gave it: another hashes with another seed,
 * and would skip keys. So a primary is scanned from the start after any reconnection, and so is its
 * successor.
 */
public final class Scan implements Iterator<List<byte[]>> {
  private static final String START = "0";
  private static final int KEYS_PER_STEP = 500;
  private static final int MOST_RESTARTS = 20;

  private final Client client;
  private final Dispatcher dispatcher;
  private final byte[] pattern;
  private final Set<Endpoint> finished = new HashSet<>();
  private final Map<Endpoint, Long> counts = new HashMap<>();
  private @Nullable Endpoint primary;
  private @Nullable Object session;
  private String cursor = START;
  private int restarts;

  Scan(Client client, Dispatcher dispatcher, byte[] pattern) {
    this.client = client;
    this.dispatcher = dispatcher;
    this.pattern = pattern;
    if (dispatcher.topology.routes() == null) {
      // Any request waits until the primaries are known.
      client.call(Request.keyless(CommandType.PING));
    }
  }

  @Override
  public boolean hasNext() {
    if (primary == null) {
      cursor = START;
      primary = primaries().stream().filter(p -> !finished.contains(p)).findAny().orElse(null);
      session = primary == null ? null : dispatcher.primary(primary).session();
    }
    return primary != null;
  }

  @Override
  public List<byte[]> next() {
    Endpoint asked = hasNext() ? primary : null;
    if (asked == null) {
      throw new NoSuchElementException();
    }
    Object[] arguments = {cursor, "MATCH", pattern, "COUNT", KEYS_PER_STEP};
    List<?> reply = Replies.list(client.call(Request.on(asked, CommandType.SCAN, arguments)));
    if (!primaries().contains(asked) || !dispatcher.primary(asked).session().equals(session)) {
      restart(asked);
      return List.of();
    }
    cursor = Replies.text(reply.get(0));
    if (cursor.equals(START)) {
      finished.add(asked);
      primary = null;
    }
    List<byte[]> page = Replies.list(reply.get(1)).stream().map(byte[].class::cast).toList();
    counts.merge(asked, (long) page.size(), Long::sum);
    return page;
  }

  /** Walks to the end and counts the keys, without those from before a primary was begun anew. */
  public long count() {
    forEachRemaining(page -> {});
    return primaries().stream().mapToLong(each -> counts.getOrDefault(each, 0L)).sum();
  }

  private void restart(Endpoint asked) {
    primary = null;
    counts.remove(asked);
    if (++restarts > MOST_RESTARTS) {
      Fault fault = Fault.silence("the connection kept breaking during a scan");
      throw client.explain(fault, asked, Outcome.NOT_WRITTEN);
    }
  }

  private Set<Endpoint> primaries() {
    return requireNonNull(dispatcher.topology.routes()).primaries();
  }
}
