package dev.mayfly.spring;

import dev.mayfly.internal.cache.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/*
 * Ties a method's miss to its put, across Spring's Cache interface.
 *
 * That interface has only get and put, and whatever resolvers and decorators stand in between pass
 * on nothing else. So the scope is in a thread-local while an interceptor talks to the caches, and
 * not while the method itself runs. A SpringCache that finds it there takes a ticket at a miss and
 * redeems it at the put. The scope ends the tickets that are left. CachedMethodContract covers it.
 *
 * One thread uses a scope at a time.
 */
final class CallScope {
  private static final ThreadLocal<@Nullable CallScope> CURRENT = new ThreadLocal<>();
  private static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(null);

  private record Miss(CachedResults cache, Object key, Call<Object> call) {}

  final MethodCall call;

  /** If not, writes are only started, and {@link #write} gives their end. */
  final boolean blocking;

  private final List<Miss> misses = new ArrayList<>(1);
  private CompletableFuture<?> pendingWrites = DONE;
  private boolean returned;
  private boolean sawPut;

  /** Whether a transaction-aware cache may be holding the put back until the commit. */
  private boolean mayBeDeferred;

  CallScope(MethodCall call, boolean blocking) {
    this.call = call;
    this.blocking = blocking;
  }

  static @Nullable CallScope current() {
    return CURRENT.get();
  }

  /** Makes a scope the thread's, or none, and returns the one to put back afterwards. */
  static @Nullable CallScope swap(@Nullable CallScope scope) {
    CallScope outer = CURRENT.get();
    CURRENT.set(scope);
    return outer;
  }

  static <T extends @Nullable Object> T within(@Nullable CallScope scope, Supplier<T> work) {
    CallScope outer = swap(scope);
    try {
      return work.get();
    } finally {
      swap(outer);
    }
  }

  /** Returns the stored value. After a miss it keeps the ticket for the put. */
  @Nullable Object hold(CachedResults cache, Object key, Call<Object> lookup) {
    if (lookup.value() == null) {
      misses.add(new Miss(cache, key, lookup));
    }
    return lookup.value();
  }

  void put(CachedResults cache, Object key, @Nullable Object result) {
    sawPut = true;
    Call<Object> ticket = take(cache, key);
    // Without a result this is a cached exception, which the annotations do not describe.
    ResultSource source = returned || misses.isEmpty() ? call : ResultSource.NONE;
    if (!blocking) {
      await(
          ticket == null
              ? cache.putAsync(key, result, source)
              : cache.completeAsync(ticket, key, result, source));
    } else if (ticket == null) {
      cache.put(key, result, source);
    } else {
      cache.complete(ticket, key, result, source);
    }
  }

  private @Nullable Call<Object> take(CachedResults cache, Object key) {
    for (int i = 0; i < misses.size(); i++) {
      Miss miss = misses.get(i);
      // Spring passes the same object again, whose equals need not hold.
      if (miss.cache == cache && (miss.key == key || miss.key.equals(key))) {
        return misses.remove(i).call;
      }
    }
    return null;
  }

  void await(CompletableFuture<?> write) {
    pendingWrites = pendingWrites == DONE ? write : CompletableFuture.allOf(pendingWrites, write);
  }

  /** Calls caches in this scope, and returns the end of the writes that they have started. */
  CompletableFuture<?> write(Runnable writes) {
    pendingWrites = DONE;
    CallScope outer = swap(this);
    try {
      writes.run();
      return pendingWrites;
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    } finally {
      swap(outer);
    }
  }

  /** Says that the method has given a result, and that its puts come next. */
  void returned() {
    returned = true;
    if (Transactions.defersWrites() && (!misses.isEmpty() || call.plan().describesEntries())) {
      mayBeDeferred = true;
      Transactions.atEnd(this::enterIfDeferred, () -> {});
    }
  }

  private void enterIfDeferred() {
    if (mayBeDeferred) {
      swap(this);
    }
  }

  private void leave() {
    if (CURRENT.get() == this) {
      swap(null);
    }
  }

  /** Ends a call that has succeeded. A refresh whose result was not put drops its entry. */
  CompletableFuture<?> end() {
    mayBeDeferred &= !sawPut && Transactions.defersWrites();
    pendingWrites = DONE;
    if (mayBeDeferred) {
      // Callbacks run in order, so a deferred put comes between enterIfDeferred and these.
      Transactions.atEnd(
          this::leave,
          () -> {
            leave();
            release();
          });
    } else {
      release();
    }
    return pendingWrites;
  }

  private void release() {
    while (!misses.isEmpty()) {
      Call<Object> ticket = misses.remove(misses.size() - 1).call;
      if (!returned) {
        ticket.abandon();
      } else if (blocking) {
        ticket.discard(null);
      } else {
        await(ticket.discardAsync(null));
      }
    }
  }

  /** Ends a call that has failed, and gives the stored value that can stand for it, if any. */
  CompletableFuture<@Nullable Object> fail(Throwable thrown) {
    mayBeDeferred = false;
    CompletableFuture<@Nullable Object> old = CompletableFuture.completedFuture(null);
    for (Miss miss : misses) {
      if (returned || thrown instanceof CancellationException) {
        miss.call.abandon();
        continue;
      }
      CompletableFuture<@Nullable Object> own =
          blocking
              ? CompletableFuture.completedFuture(CachedResults.fail(miss.call, thrown))
              : CachedResults.failAsync(miss.call, thrown);
      old = old.thenCombine(own, (first, next) -> first != null ? first : next);
    }
    misses.clear();
    return call.plan().onlyReads() ? old : old.thenApply(value -> null);
  }
}
