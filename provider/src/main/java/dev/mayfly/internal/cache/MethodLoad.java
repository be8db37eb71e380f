package dev.mayfly.internal.cache;

import dev.mayfly.Lifetime;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Ticket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link Call} that has a ticket, or will ask for one in the background. */
final class MethodLoad<K, V> implements Call<V> {
  private final MethodCache<K, V> cache;
  private final Loads<K, V> loads;
  private final Load<K, V> load;

  private @Nullable V old;

  /**
   * Unless the call blocks, whoever completes this ends the load: the method, or the time-out. It
   * completes with true for the method.
   */
  private @Nullable CompletableFuture<Boolean> race;

  /** For a refresh in the background, what completes when it has ended. */
  private @Nullable CompletableFuture<Void> ended;

  MethodLoad(MethodCache<K, V> cache, Load<K, V> load) {
    this.cache = cache;
    this.load = load;
    loads = cache.loads;
  }

  /** Makes this the call of a method that is about to run. */
  Call<V> start(boolean blocking) {
    if (!blocking) {
      race = new CompletableFuture<>();
      CompletableFuture<Boolean> own = race;
      var unused = cache.asyncLoads.inTime(own).exceptionally(timeOut -> giveUp(own, timeOut));
    } else if (load.purpose != Ticket.Purpose.WATCH) {
      load.ticket().enter();
    }
    return this;
  }

  private boolean giveUp(CompletableFuture<Boolean> own, Throwable timeOut) {
    if (own.complete(false)) {
      loads.fail(load, timeOut);
      signalEnd();
    }
    return false;
  }

  /** Makes this a hit whose entry is to be refreshed in the background. */
  Call<V> due(V value) {
    old = value;
    return this;
  }

  @Override
  public @Nullable V value() {
    return old;
  }

  @Override
  public boolean isDue() {
    return old != null;
  }

  @Override
  public void refreshInBackground(Consumer<Call<V>> method) {
    if (isDue()) {
      var unused = cache.asyncLoads.refresh(List.of(load), granted -> run(granted.get(0), method));
    }
  }

  private CompletableFuture<Void> run(Load<K, V> granted, Consumer<Call<V>> method) {
    MethodLoad<K, V> call = new MethodLoad<>(cache, granted);
    CompletableFuture<Void> end = new CompletableFuture<>();
    call.ended = end;
    try {
      cache.context.workers().refreshers.execute(() -> call.run(method));
    } catch (RejectedExecutionException e) {
      granted.end();
      call.signalEnd();
    }
    return end;
  }

  private void run(Consumer<Call<V>> method) {
    try {
      method.accept(start(/* blocking= */ false));
    } catch (Throwable e) {
      fail(e);
    }
  }

  @Override
  public V complete(V result, Lifetime lifetime, List<String> tags) {
    return store(result, lifetime, tags).await();
  }

  @Override
  public CompletableFuture<V> completeAsync(V result, Lifetime lifetime, List<String> tags) {
    return cache.start(() -> store(result, lifetime, tags));
  }

  private Reply<V> store(V result, Lifetime lifetime, List<String> tags) {
    return end(
        result,
        () -> {
          load.lifetime = cache.jittered(lifetime);
          load.tags = cache.context.arguments().tags(tags);
          loads.prepare(load, result);
          return loads.redeem(load);
        });
  }

  @Override
  public void discard(@Nullable V result) {
    end(result, () -> withoutStoring(result)).await();
  }

  @Override
  public CompletableFuture<?> discardAsync(@Nullable V result) {
    return cache.start(() -> end(result, () -> withoutStoring(result)));
  }

  private Reply<Void> withoutStoring(@Nullable V result) {
    load.value = result;
    load.stored = null;
    return loads.redeem(load);
  }

  private Reply<V> end(@Nullable V result, Supplier<Reply<Void>> storing) {
    if (!mayEnd()) {
      return Reply.of(result);
    }
    Reply<Void> stored;
    try {
      stored = storing.get();
    } catch (RuntimeException e) {
      stored = Reply.failed(e);
    } catch (Error e) {
      loads.fail(load, e);
      throw e;
    }
    if (stored.isDone() && !load.overtaken) {
      signalEnd();
      return Reply.of(result);
    }
    return stored
        .recover(failure -> refused(result, failure))
        .then(
            done -> {
              signalEnd();
              // A method that shares no load gets its own result, as it would without a cache.
              V present = load.purpose == Ticket.Purpose.MISS ? loads.answer(load).await() : null;
              return present != null ? present : result;
            });
  }

  private @Nullable Void refused(@Nullable V result, RuntimeException failure) {
    try {
      cache.tolerate(failure);
    } catch (RuntimeException e) {
      loads.fail(load, e);
      signalEnd();
      throw e;
    }
    if (load.ticket != null) {
      return withoutStoring(result).await();
    } else if (load.old != null) {
      cache.discard(load.key);
    }
    return null;
  }

  @Override
  public void abandon() {
    if (mayEnd()) {
      load.end();
      signalEnd();
    }
  }

  @Override
  public @Nullable V fail(Throwable failure) {
    return failed(failure).await();
  }

  @Override
  public CompletableFuture<@Nullable V> failAsync(Throwable failure) {
    return cache.start(() -> failed(failure));
  }

  private Reply<@Nullable V> failed(Throwable failure) {
    if (mayEnd()) {
      loads.fail(load, failure);
      signalEnd();
    }
    return load.old == null ? Reply.ofNull() : loads.present(load.key).recover(e -> null);
  }

  private void signalEnd() {
    if (ended != null) {
      ended.complete(null);
    }
  }

  private boolean mayEnd() {
    return race == null ? load.ticket != null : race.complete(true);
  }
}
