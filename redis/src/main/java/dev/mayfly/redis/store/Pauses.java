package dev.mayfly.redis.store;

import dev.mayfly.internal.store.Daemons;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The pauses between one manager's polls of the server, as futures. Closing ends them all. */
final class Pauses {
  private final ScheduledThreadPoolExecutor timer;
  private final Set<CompletableFuture<?>> running = ConcurrentHashMap.newKeySet();

  Pauses(ClassLoader loader) {
    timer = new ScheduledThreadPoolExecutor(1, new Daemons("redis-polls", loader));
  }

  CompletableFuture<?> of(long nanos) {
    CompletableFuture<?> pause = new CompletableFuture<>();
    running.add(pause);
    try {
      var unused = timer.schedule(() -> end(pause), nanos, TimeUnit.NANOSECONDS);
    } catch (RejectedExecutionException e) {
      end(pause);
    }
    return pause;
  }

  @SuppressWarnings("CollectionUndefinedEquality") // Futures are kept by their identity.
  private void end(CompletableFuture<?> pause) {
    running.remove(pause);
    pause.complete(null);
  }

  void close() {
    timer.shutdownNow();
    running.forEach(this::end);
  }
}
