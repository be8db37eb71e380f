package dev.mayfly.contract;

import static dev.mayfly.ExpireOption.NX;
import static dev.mayfly.contract.Operations.EARLIER;
import static dev.mayfly.contract.Operations.FAR;
import static dev.mayfly.contract.Operations.KEY;
import static dev.mayfly.contract.Operations.KEYS;
import static dev.mayfly.contract.Operations.NOTHING;
import static dev.mayfly.contract.Operations.SOON;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.supplyAsync;

import dev.mayfly.AsyncMayflyCache;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.Stream;

/** The calls of {@code async()}, each held to its blocking twin's lines in {@link Operations}. */
final class AsyncOperations {
  private AsyncOperations() {}

  static Stream<Operation> all() {
    return Stream.of(
        like("get", cache -> cache.get(KEY)),
        like("getAll", cache -> cache.getAll(KEYS)),
        like("getAndExpire with a lifetime", cache -> cache.getAndExpire(KEY, SOON)),
        like("put", cache -> cache.put(KEY, 2L).thenApply(done -> NOTHING)),
        like("putAll", cache -> cache.putAll(Map.of(KEY, 2L)).thenApply(done -> NOTHING)),
        like("set with a lifetime", cache -> cache.set(KEY, 2L, SOON).thenApply(done -> NOTHING)),
        like("setIfAbsent", cache -> cache.setIfAbsent(KEY, 2L, SOON)),
        like("setIfPresent", cache -> cache.setIfPresent(KEY, 2L, SOON)),
        like("getAndSet", cache -> cache.getAndSet(KEY, 2L, SOON)),
        like("increment", cache -> cache.increment(KEY, 2, SOON)),
        like(
            "computeIfAbsent",
            cache -> cache.computeIfAbsent(KEY, SOON, key -> supplyAsync(() -> 2L))),
        like(
            "computeIfAbsent that finds nothing",
            cache -> cache.computeIfAbsent(KEY, SOON, key -> completedFuture(null))),
        like(
            "computeIfAbsent that throws",
            cache -> cache.computeIfAbsent(KEY, SOON, key -> supplyAsync(Operations::fail))),
        like(
            "computeAllIfAbsent",
            cache ->
                cache.computeAllIfAbsent(KEYS, SOON, keys -> completedFuture(Map.of(KEY, 2L)))),
        like("remove", cache -> cache.remove(KEY)),
        like("invalidateMatching", cache -> cache.invalidateMatching("?")),
        like("expire NX", cache -> cache.expire(KEY, EARLIER, NX)),
        like("expireAt", cache -> cache.expireAt(KEY, FAR)),
        like("expireAt in the past", cache -> cache.expireAt(KEY, Instant.EPOCH)),
        like("persist", cache -> cache.persist(KEY)),
        like("pttl", cache -> cache.pttl(KEY).thenApply(Operations::sign)));
  }

  private static Operation like(
      String twin, Function<AsyncMayflyCache<String, Long>, CompletableFuture<?>> call) {
    return new Operation(
        "async " + twin,
        cache -> resultOf(call.apply(cache.async())),
        Operations.named(twin).outcomes());
  }

  private static Object resultOf(CompletableFuture<?> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
