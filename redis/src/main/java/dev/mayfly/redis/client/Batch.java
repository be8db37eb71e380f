package dev.mayfly.redis.client;

import dev.mayfly.redis.client.Attempt.Failure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/** One call's requests on their way, pipelined to each server. */
final class Batch {
  private final List<Attempt> attempts;

  Batch(List<Request> requests, boolean followsRedirects) {
    attempts = new ArrayList<>(requests.size());
    for (Request request : requests) {
      attempts.add(new Attempt(request, followsRedirects));
    }
  }

  /** Tries each unanswered request once. */
  void send(Routes routes, Servers servers, long deadlineNanos) {
    if (attempts.size() == 1 && attempts.get(0).request.isBrief()) {
      servers.node(attempts.get(0).aim(routes)).sendShared(attempts.get(0), deadlineNanos);
      return;
    }
    Map<HostAndPort, List<Attempt>> byNode = new HashMap<>();
    for (Attempt attempt : attempts) {
      if (!attempt.isAnswered()) {
        byNode.computeIfAbsent(attempt.aim(routes), unused -> new ArrayList<>()).add(attempt);
      }
    }
    byNode.forEach((node, group) -> servers.node(node).send(group, deadlineNanos));
  }

  /** Returns the failure that matters most, or null once every request has its reply. */
  @Nullable Failure failure() {
    Failure worst = null;
    for (Attempt attempt : attempts) {
      Failure failure = attempt.failure();
      if (failure != null && (worst == null || !failure.retry())) {
        worst = failure;
      }
    }
    return worst;
  }

  boolean mayHaveWritten() {
    return attempts.stream().anyMatch(Attempt::mayHaveWritten);
  }

  void addRepliesTo(List<@Nullable Object> replies) {
    attempts.forEach(attempt -> replies.add(attempt.reply()));
  }
}
