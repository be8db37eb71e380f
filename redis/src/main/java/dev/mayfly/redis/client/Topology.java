package dev.mayfly.redis.client;

import dev.mayfly.redis.client.Address.Mode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/**
 * Keeps the {@link Routes} current by asking a Sentinel or a cluster node, twice a second and when
 * a call fails. Only its own thread asks, so a stalled informant holds no caller past its time-out.
 */
final class Topology {
  private static final long REFRESH_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long MIN_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final Address address;
  private final Links links;
  private final long timeoutNanos;
  private final Routine refresher;

  /** Whom to ask, the first one first. Confined to the refresher. */
  private final List<HostAndPort> informants;

  private volatile @Nullable Routes routes;
  private volatile JedisException lastFailure = new JedisConnectionException("no reply came");
  private volatile boolean suspect;
  private volatile long refreshedNanos = System.nanoTime();

  Topology(Address address, Links links, long timeoutNanos, ClassLoader loader) {
    this.address = address;
    this.links = links;
    this.timeoutNanos = timeoutNanos;
    refresher = new Routine("topology", loader, this::refresh);
    informants = new ArrayList<>(address.seeds());
    if (address.mode() == Mode.STANDALONE) {
      routes = Routes.toOnly(informants.get(0));
    }
  }

  /** Returns the latest routes, or throws the reason why there are none yet. */
  Routes routes() {
    Routes known = routes;
    if (known == null) {
      refresher.start();
      throw lastFailure;
    }
    return known;
  }

  /** Says that the routes may be out of date. */
  void suspect() {
    if (address.mode() != Mode.STANDALONE && System.nanoTime() - refreshedNanos > MIN_GAP_NANOS) {
      suspect = true;
      refresher.wake();
    }
  }

  private long refresh() {
    if (suspect) {
      // The informant itself may be the one that is cut off from the rest.
      suspect = false;
      Collections.rotate(informants, -1);
    }
    for (int tried = 0; tried < informants.size(); tried++) {
      try {
        adopt(ask(informants.get(0)));
        break;
      } catch (JedisException e) {
        lastFailure = e;
        Collections.rotate(informants, -1);
      }
    }
    refreshedNanos = System.nanoTime();
    return REFRESH_NANOS;
  }

  private void adopt(Routes found) {
    routes = found;
    informants.removeIf(node -> !found.members().contains(node) && !address.seeds().contains(node));
    found.members().stream().filter(node -> !informants.contains(node)).forEach(informants::add);
  }

  private Routes ask(HostAndPort node) {
    // Half a time-out, so that a waiting call has time for the next informant's answer.
    return links.use(
        node,
        System.nanoTime() + timeoutNanos / 2,
        link -> address.mode() == Mode.CLUSTER ? askCluster(link) : askSentinel(link));
  }

  private static Routes askCluster(Link link) {
    Object slots = link.executeCommand(new CommandArguments(Command.CLUSTER).add("SLOTS"));
    return Routes.ofSlots(slots, link.getHostAndPort());
  }

  private Routes askSentinel(Link link) {
    String name = address.primaryName();
    Object primary =
        link.executeCommand(
            new CommandArguments(Command.SENTINEL).add("GET-MASTER-ADDR-BY-NAME").add(name));
    if (primary == null) {
      throw new JedisDataException("NOPRIMARY The Sentinel watches no primary named " + name);
    }
    return Routes.toOnly(Routes.parse(primary, link.getHostAndPort()));
  }

  void close() {
    refresher.close();
  }
}
