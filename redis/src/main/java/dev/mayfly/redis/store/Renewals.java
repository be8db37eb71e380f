package dev.mayfly.redis.store;

import static java.util.stream.Collectors.groupingBy;

import dev.mayfly.redis.client.Client;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.client.ServerException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * Sends one cache's renewals to each primary on a thread of their own, so that a stalled one costs
 * no lease on another. Each primary has one round under way at most.
 */
final class Renewals {
  /** A request, and what to do once it has been answered. */
  record Renewal(Request request, Runnable done) {}

  private static final System.Logger LOG = System.getLogger("dev.mayfly");

  private final Client client;
  private final Executor senders;
  private final Set<Object> busy = ConcurrentHashMap.newKeySet();

  Renewals(Client client, Executor senders) {
    this.client = client;
    this.senders = senders;
  }

  /** Returns false if it left some out, because their primary has yet to answer earlier ones. */
  boolean start(List<Renewal> renewals) {
    if (renewals.isEmpty()) {
      return true;
    }
    Function<Request, Object> router = client.router();
    Map<Object, List<Renewal>> rounds =
        renewals.stream().collect(groupingBy(renewal -> router.apply(renewal.request())));
    rounds.keySet().removeAll(busy);
    rounds.forEach(this::start);
    return rounds.values().stream().mapToInt(List::size).sum() == renewals.size();
  }

  private void start(Object primary, List<Renewal> round) {
    busy.add(primary);
    try {
      senders.execute(() -> send(primary, round));
    } catch (RuntimeException | Error e) {
      busy.remove(primary);
      throw e;
    }
  }

  private void send(Object primary, List<Renewal> round) {
    try {
      client.callAll(round.stream().map(Renewal::request).toList());
      round.forEach(renewal -> renewal.done().run());
    } catch (ServerException e) {
      // Callers hear of an outage from their own calls.
      LOG.log(Level.DEBUG, "A renewal of leases failed, and will be tried again.", e);
    } finally {
      busy.remove(primary);
    }
  }
}
