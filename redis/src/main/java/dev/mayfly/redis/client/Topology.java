package dev.mayfly.redis.client;

import dev.mayfly.redis.client.Address.Mode;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the {@link Routes} current by asking a Sentinel or a cluster node, twice a second and when
 * a call fails. Only its own thread asks, so a stalled informant holds no caller past its time-out.
 */
final class Topology {
  private static final long REFRESH_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long MIN_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final Address address;
  private final Connector connector;
  private final long timeoutNanos;
  private final Runnable onChange;
  private final Routine refresher;

  // Confined to the refresher. The first informant is asked first.
  private final List<Endpoint> informants;
  private final Map<Endpoint, CompletableFuture<Connection>> connections = new HashMap<>();

  private volatile @Nullable Routes routes;
  private volatile Fault lastFault = Fault.noReply();
  private volatile boolean suspect;
  private volatile long refreshedNanos = System.nanoTime();

  Topology(
      Address address,
      Connector connector,
      long timeoutNanos,
      ClassLoader loader,
      Runnable onChange) {
    this.address = address;
    this.connector = connector;
    this.timeoutNanos = timeoutNanos;
    this.onChange = onChange;
    refresher = new Routine("topology", loader, this::refresh);
    informants = new ArrayList<>(address.seeds());
    if (address.mode() == Mode.STANDALONE) {
      routes = Routes.toOnly(informants.get(0));
    }
  }

  /** Returns the latest routes, or null and starts to look for them. It never waits. */
  @Nullable Routes routes() {
    Routes known = routes;
    if (known == null) {
      refresher.start();
    }
    return known;
  }

  /** Returns the reason why there are no routes yet. */
  Fault lastFault() {
    return lastFault;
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
      Endpoint informant = informants.get(0);
      try {
        adopt(ask(informant));
        break;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        break;
      } catch (ExecutionException | TimeoutException | Fault e) {
        lastFault = Fault.of(e);
        // A slow connection is left to come about, or a short time-out would never allow one.
        if (connections.containsKey(informant) && connections.get(informant).isDone()) {
          hangUp(informant);
        }
        Collections.rotate(informants, -1);
      }
    }
    refreshedNanos = System.nanoTime();
    return REFRESH_NANOS;
  }

  private void adopt(Routes found) {
    if (found.equals(routes)) {
      return;
    }
    routes = found;
    onChange.run();
    for (Endpoint node : List.copyOf(informants)) {
      if (!found.members().contains(node) && !address.seeds().contains(node)) {
        informants.remove(node);
        hangUp(node);
      }
    }
    found.members().stream().filter(node -> !informants.contains(node)).forEach(informants::add);
  }

  private void hangUp(Endpoint informant) {
    CompletableFuture<Connection> connection = connections.remove(informant);
    if (connection != null) {
      var unused = connection.thenAccept(Connection::close);
    }
  }

  private Routes ask(Endpoint informant)
      throws ExecutionException, InterruptedException, TimeoutException {
    boolean cluster = address.mode() == Mode.CLUSTER;
    Request question =
        cluster
            ? Request.keyless(CommandType.CLUSTER, "SLOTS")
            : Request.keyless(
                CommandType.SENTINEL, "GET-MASTER-ADDR-BY-NAME", address.primaryName());
    // Half a time-out, so that a waiting call has time for the next informant's answer.
    Object reply =
        connections
            .computeIfAbsent(informant, connector::connect)
            .thenCompose(connection -> connection.send(question))
            .get(timeoutNanos / 2, TimeUnit.NANOSECONDS);
    if (cluster) {
      return Routes.ofSlots(reply, informant);
    }
    if (reply == null) {
      throw Fault.error("NOPRIMARY The Sentinel watches no primary named " + address.primaryName());
    }
    return Routes.toOnly(Routes.parse(reply, informant));
  }

  void close() {
    refresher.close();
  }
}
