package dev.mayfly.redis.client;

import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;

/**
 * Pages of matching keys from each primary in turn. A page may be empty or repeat a key. If a
 * primary is replaced meanwhile, its successor is scanned from the start.
 */
public final class Scan implements Iterator<List<String>> {
  private static final String START = "0";
  private static final int KEYS_PER_STEP = 500;

  private final Client client;
  private final Topology topology;
  private final String pattern;
  private final Set<HostAndPort> finished = new HashSet<>();
  private @Nullable HostAndPort node;
  private String cursor = START;

  Scan(Client client, Topology topology, String prefix) {
    this.client = client;
    this.topology = topology;
    pattern = prefix + "*";
  }

  @Override
  public boolean hasNext() {
    if (node == null) {
      cursor = START;
      node =
          primaries().stream()
              .filter(primary -> !finished.contains(primary))
              .findAny()
              .orElse(null);
    }
    return node != null;
  }

  @Override
  public List<String> next() {
    HostAndPort asked = hasNext() ? node : null;
    if (asked == null) {
      throw new NoSuchElementException();
    }
    Object[] arguments = {cursor, "MATCH", pattern, "COUNT", KEYS_PER_STEP};
    List<?> reply = Replies.list(client.call(Request.on(asked, Command.SCAN, arguments)));
    cursor = Replies.text(reply.get(0));
    if (!primaries().contains(asked)) {
      node = null;
    } else if (cursor.equals(START)) {
      finished.add(asked);
      node = null;
    }
    return Replies.list(reply.get(1)).stream().map(Replies::text).toList();
  }

  private Set<HostAndPort> primaries() {
    return topology.routes().primaries();
  }
}
