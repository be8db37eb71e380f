package dev.mayfly.redis.client;

import dev.mayfly.StoreUnavailableException.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends a long list of requests in round trips, one after another. Each has its own time-out, and
 * other callers' requests get their turn in between.
 */
final class Rounds {
  private final List<Request> requests;
  private final int perRound;
  private final Function<List<Request>, CompletableFuture<List<@Nullable Object>>> sender;
  private final List<@Nullable Object> replies = new ArrayList<>();
  private final CompletableFuture<List<@Nullable Object>> result = new CompletableFuture<>();

  Rounds(
      List<Request> requests,
      int perRound,
      Function<List<Request>, CompletableFuture<List<@Nullable Object>>> sender) {
    this.requests = requests;
    this.perRound = perRound;
    this.sender = sender;
  }

  CompletableFuture<List<@Nullable Object>> start() {
    sendFrom(0);
    return result;
  }

  private void sendFrom(int from) {
    int to = Math.min(from + perRound, requests.size());
    var unused =
        sender
            .apply(requests.subList(from, to))
            .thenAccept(round -> proceed(round, to))
            .exceptionally(failure -> fail(failure.getCause(), from));
  }

  private void proceed(List<@Nullable Object> round, int next) {
    replies.addAll(round);
    if (next < requests.size()) {
      sendFrom(next);
    } else {
      result.complete(replies);
    }
  }

  private @Nullable Void fail(@Nullable Throwable failure, int answered) {
    boolean wrote = !requests.subList(0, answered).stream().allMatch(Request::isRepeatable);
    result.completeExceptionally(
        wrote && failure instanceof ServerException e ? e.with(Outcome.UNKNOWN) : failure);
    return null;
  }
}
