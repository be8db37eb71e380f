package dev.mayfly.redis.client;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;

/** Pages of matching keys from each primary in turn. A page may be empty or repeat a key. */
public final class Scan implements Iterator<List<String>> {
  private static final String START = "0";
  private static final int KEYS_PER_STEP = 500;

  private final Client client;
  private final Queue<HostAndPort> primaries;
  private final String pattern;
  private String cursor = START;

  Scan(Client client, Collection<HostAndPort> primaries, String prefix) {
    this.client = client;
    this.primaries = new ArrayDeque<>(primaries);
    pattern = prefix + "*";
  }

  @Override
  public boolean hasNext() {
    return !primaries.isEmpty();
  }

  @Override
  public List<String> next() {
    Object[] arguments = {cursor, "MATCH", pattern, "COUNT", KEYS_PER_STEP};
    List<?> reply =
        Replies.list(client.call(Request.on(primaries.element(), Command.SCAN, arguments)));
    cursor = Replies.text(reply.get(0));
    if (cursor.equals(START)) {
      primaries.remove();
    }
    return Replies.list(reply.get(1)).stream().map(Replies::text).toList();
  }
}
