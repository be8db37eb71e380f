package dev.mayfly.redis.client;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/**
 * Requests on their way, pipelined to each server. A write is sent again only after a server has
 * said that it did not run. FaultTest holds it to that.
 */
final class Batch {
  private static final long TRUSTED_IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final List<Attempt> attempts = new ArrayList<>();
  private final boolean followsRedirects;

  Batch(List<Request> requests, boolean followsRedirects) {
    this.followsRedirects = followsRedirects;
    for (Request request : requests) {
      attempts.add(new Attempt(request));
    }
  }

  /** Tries each unanswered request once. */
  void send(Routes routes, Links links, long deadlineNanos) {
    Map<HostAndPort, List<Attempt>> byNode = new HashMap<>();
    for (Attempt attempt : attempts) {
      if (!attempt.answered) {
        byNode.computeIfAbsent(attempt.aim(routes), unused -> new ArrayList<>()).add(attempt);
      }
    }
    byNode.forEach(
        (node, group) -> {
          try {
            links.use(node, deadlineNanos, link -> exchange(link, group));
          } catch (JedisException e) {
            group.forEach(attempt -> attempt.fail(e));
          }
        });
  }

  private List<Object> exchange(Link link, List<Attempt> group) {
    if (!group.get(0).request.isRepeatable() && link.idleNanos() > TRUSTED_IDLE_NANOS) {
      // A write to a link that died while idle would have to be reported as perhaps done.
      link.ping();
    }
    int commands = 0;
    for (Attempt attempt : group) {
      commands += attempt.sendOn(link);
    }
    List<Object> replies = link.getMany(commands);
    int next = 0;
    for (Attempt attempt : group) {
      next += attempt.asking ? 2 : 1;
      attempt.receive(replies.get(next - 1));
      if (attempt.failure != null && attempt.failure.fault.isFromReplica()) {
        // A new connection to the same name may lead to the new primary.
        link.setBroken();
      }
    }
    return replies;
  }

  /** Returns the failure that matters most, or null once every request has its reply. */
  @Nullable Failure failure() {
    Failure worst = null;
    for (Attempt attempt : attempts) {
      Failure failure = attempt.failure;
      if (failure != null && (worst == null || !failure.retry)) {
        worst = failure;
      }
    }
    return worst;
  }

  boolean mayHaveWritten() {
    return attempts.stream().anyMatch(attempt -> attempt.mayHaveWritten());
  }

  void addRepliesTo(List<@Nullable Object> replies) {
    attempts.forEach(attempt -> replies.add(attempt.reply));
  }

  record Failure(Fault fault, Object server, boolean retry) {}

  private final class Attempt {
    private final Request request;
    private Object server = "";
    private @Nullable HostAndPort redirect;
    private boolean asking;
    private boolean withSource;
    private boolean mayHaveRun;
    private boolean answered;
    private @Nullable Object reply;
    private @Nullable Failure failure;

    Attempt(Request request) {
      this.request = request;
    }

    HostAndPort aim(Routes routes) {
      HostAndPort node = redirect == null ? request.target(routes) : redirect;
      server = node;
      return node;
    }

    /** Returns how many commands it sent. */
    int sendOn(Link link) {
      if (asking) {
        link.sendCommand(Command.ASKING);
      }
      mayHaveRun = true;
      link.sendCommand(request.encode(withSource));
      return asking ? 2 : 1;
    }

    void receive(@Nullable Object result) {
      if (result instanceof JedisException e) {
        fail(e);
      } else {
        answered = true;
        reply = result;
        failure = null;
      }
    }

    void fail(JedisException e) {
      Fault fault = new Fault(e);
      mayHaveRun &= fault.mayHaveRun();
      boolean retry = fault.mayPass() && !mayHaveWritten();
      if (fault.isNoScript()) {
        withSource = true;
      } else if (e instanceof JedisRedirectionException moved) {
        redirect = moved.getTargetNode();
        asking = e instanceof JedisAskDataException;
        retry &= followsRedirects;
      } else {
        redirect = null;
        asking = false;
      }
      failure = new Failure(fault, server, retry);
    }

    boolean mayHaveWritten() {
      return mayHaveRun && !request.isRepeatable();
    }
  }
}
