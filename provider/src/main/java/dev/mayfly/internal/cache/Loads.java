package dev.mayfly.internal.cache;

import static java.util.Objects.requireNonNull;

import dev.mayfly.CacheFullException;
import dev.mayfly.internal.cache.Load.Origin;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.Hold;
import dev.mayfly.internal.store.Lookup;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoreFailure;
import dev.mayfly.internal.store.Throwables;
import dev.mayfly.internal.store.Ticket;
import dev.mayfly.internal.store.Ticket.Redemption;
import dev.mayfly.internal.time.Expiry;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The one coordinator of loads. Every kind takes the same steps: ask for the key's {@link Ticket},
 * call the source, redeem the ticket, and release it. A caller who finds the ticket taken waits for
 * that load's outcome instead, and a write that comes meanwhile overtakes the load.
 *
 * <p>No step but the source's is tied to a thread, and each that may wait gives a {@link Reply}.
 * SlowLoadTest holds it to this on both stores.
 */
final class Loads<K, V> {
  private final CacheContext<K, V> context;
  private final Store<K, V> store;
  private final Codec<K, V> codec;
  private final Writes<K, V> writes;

  Loads(CacheContext<K, V> context, Writes<K, V> writes) {
    this.context = context;
    this.writes = writes;
    store = context.store();
    codec = store.codec();
  }

  /** Loads one key on this thread, or waits for the load that is running. */
  void load(Load<K, V> load, Function<? super K, ? extends @Nullable V> source) {
    untilGranted(load);
    if (load.ticket != null) {
      try {
        load.ticket.enter();
        prepare(load, source.apply(load.key));
        redeem(load).await();
      } catch (Throwable e) {
        fail(load, e);
        throw e;
      }
    }
  }

  /** Waits until the load has its ticket or its answer. */
  void untilGranted(Load<K, V> load) {
    Claims.reserveStack();
    for (long since = 0; !load.answered && load.ticket == null; ) {
      ask(load, /* wait= */ true).await();
      if (load.running != null) {
        since = since != 0 ? since : System.nanoTime();
        hear(load, context.waits().join(load.running, since));
      }
    }
  }

  /**
   * Calls the source once for all the keys that nobody else is loading, and only then waits for the
   * rest. So a bulk call holds no key while it waits for another.
   */
  void loadAll(List<Load<K, V>> loads, Function<List<K>, ? extends Map<K, V>> source) {
    Claims.reserveStack();
    long since = System.nanoTime();
    boolean retry = false;
    for (var pending = loads; !pending.isEmpty(); pending = unanswered(pending), retry = true) {
      List<Load<K, V>> granted = acquire(pending, retry).await();
      long runStart = System.nanoTime();
      run(granted, source);
      // The time that its own source took was no wait.
      since += System.nanoTime() - runStart;
      for (Load<K, V> load : pending) {
        if (load.running != null) {
          hear(load, context.waits().join(load.running, since));
        }
      }
    }
  }

  /** Calls the source for loads that have their tickets, and ends them. */
  void run(List<Load<K, V>> granted, Function<List<K>, ? extends Map<K, V>> source) {
    try {
      if (!granted.isEmpty()) {
        granted.forEach(load -> load.ticket().enter());
        redeemAll(granted, source.apply(keysOf(granted))).await();
      }
    } catch (Throwable e) {
      granted.forEach(load -> fail(load, e));
      throw e;
    }
  }

  static <K, V> List<K> keysOf(List<Load<K, V>> loads) {
    List<K> keys = new ArrayList<>(loads.size());
    loads.forEach(load -> keys.add(load.key));
    return keys;
  }

  static <K, V> List<Load<K, V>> unanswered(List<Load<K, V>> loads) {
    return filter(loads, load -> !load.answered);
  }

  private static <T> List<T> filter(List<T> items, Predicate<T> wanted) {
    List<T> kept = new ArrayList<>();
    for (T item : items) {
      if (wanted.test(item)) {
        kept.add(item);
      }
    }
    return kept;
  }

  /**
   * Asks for each key's ticket, and returns the loads that have theirs.
   *
   * @param waitForFirst whether the first key may wait for a claim, while no other is held
   */
  Reply<List<Load<K, V>>> acquire(List<Load<K, V>> loads, boolean waitForFirst) {
    Reply<?> first = waitForFirst ? ask(loads.get(0), /* wait= */ true) : Reply.ofNull();
    int from = waitForFirst ? 1 : 0;
    Reply<Void> asked =
        first.isDone() ? askEach(loads, from) : first.then(done -> askEach(loads, from).await());
    return asked
        .recover(
            e -> {
              loads.forEach(load -> fail(load, e));
              throw e;
            })
        .map(done -> filter(loads, load -> load.ticket != null));
  }

  private Reply<Void> askEach(List<Load<K, V>> loads, int from) {
    // Asking can find an entry dead, whose listener may want a key that is granted already.
    Hold asking = Hold.unnamed();
    try {
      asking.enter();
      return Reply.ofEach(loads.subList(from, loads.size()), load -> ask(load, /* wait= */ false));
    } catch (Error e) {
      loads.forEach(load -> fail(load, e));
      throw e;
    } finally {
      asking.exit();
    }
  }

  Reply<Void> ask(Load<K, V> load, boolean wait) {
    Reply<Lookup<K>> lookup = store.ticket(load.key, load.purpose, wait);
    if (!lookup.isDone()) {
      return lookup.then(found -> accept(load, found));
    }
    accept(load, lookup.await());
    return Reply.ofNull();
  }

  private @Nullable Void accept(Load<K, V> load, Lookup<K> lookup) {
    if (lookup instanceof Ticket<K> ticket) {
      load.ticket = ticket;
      load.grantedAt = context.statistics().startLoad();
      load.backoffMillis = load.old == null ? 0 : context.refreshes().backoffMillis();
    } else if (load.purpose == Ticket.Purpose.REFRESH) {
      return null;
    } else if (lookup instanceof Lookup.Loading<K> running) {
      load.running = running;
    } else if (lookup instanceof Lookup.Found<K> found) {
      share(load, found.value());
    }
    return null;
  }

  private static void share(Load<?, ?> load, @Nullable Object stored) {
    load.stored = stored;
    load.shared = true;
    load.answered = true;
  }

  /**
   * Takes the outcome of the load that this one has waited for. Without an answer it asks again.
   */
  void hear(Load<K, V> load, @Nullable Object outcome) {
    load.running = null;
    // A reload must read its source after it was asked for.
    if (!(outcome instanceof Load<?, ?> other) || load.purpose == Ticket.Purpose.RELOAD) {
      return;
    }
    // An invalidation of its tags may have come before this call, and could not void its ticket.
    // The next load begins after this call, so that one may be shared in any case.
    boolean mayBeStale = !other.tags.isEmpty() && (other.overtaken || other.stored == null);
    boolean sameSource = load.origin == Origin.LOADER && other.origin == Origin.LOADER;
    boolean sameMethod = load.origin == Origin.METHOD && other.origin == Origin.METHOD;
    boolean serves = other.stored != null || sameSource || sameMethod;
    if (load.disappointed || (other.failure == null && serves && !mayBeStale)) {
      share(load, other.stored);
      Throwables.rethrow(other.failure);
      load.overtaken = other.overtaken;
      load.value = sameMethod ? valueOf(other) : null;
    }
    load.disappointed = true;
  }

  @SuppressWarnings("unchecked") // It loaded the same key of the same cache.
  private @Nullable V valueOf(Load<?, ?> other) {
    return (V) other.value;
  }

  /**
   * Returns the value for the caller of a load that has ended, or of a refresh that never began.
   */
  Reply<@Nullable V> answer(Load<K, V> load) {
    if (load.old != null && load.failure != null) {
      // The deadline stays hard.
      return present(load.key).then(value -> orThrow(value, load.failure));
    } else if (load.old != null && !load.answered) {
      return Reply.of(codec.decode(load.old));
    }
    V own = load.shared && load.stored != null ? codec.decode(load.stored) : load.value;
    return load.overtaken && load.origin != Origin.LOADER
        ? present(load.key).map(value -> value != null ? value : own)
        : Reply.of(own);
  }

  private static <V> @Nullable V orThrow(@Nullable V value, @Nullable Throwable failure) {
    Throwables.rethrow(value == null ? failure : null);
    return value;
  }

  Reply<@Nullable V> present(K key) {
    return Reply.deferred(
        () -> {
          Object stored = store.get(key, Expiry.KEEP, Store.Read.PEEK);
          return stored == null ? null : codec.decode(stored);
        });
  }

  /** Takes the source's result, and runs what could refuse it. */
  void prepare(Load<K, V> load, @Nullable V value) {
    load.value = value;
    context.statistics().endLoad(load.grantedAt);
    load.grantedAt = 0;
    if (value != null) {
      context.arguments().entry(load.key, value);
      context.statistics().counts().loads.increment();
      Expiry chosen = context.lifetimes().choose(load.key, value, load.lifetime);
      load.chosen = load.old == null ? chosen : context.lifetimes().onRefresh(chosen);
      load.stored = writes.encode(value);
    }
    if (load.old != null) {
      context.statistics().counts().refreshes.increment();
      context.refreshes().succeeded();
    }
  }

  /** Ends a load with a failure, unless it has ended or never began. */
  void fail(Load<K, V> load, Throwable failure) {
    if (load.ticket == null) {
      return;
    }
    load.failure = failure;
    try {
      context.statistics().endLoad(load.grantedAt);
      context.statistics().counts().failedLoads.increment();
      if (load.old != null) {
        load.ticket.postpone(context.refreshes().failed(failure, load.backoffMillis));
      }
    } finally {
      load.end();
    }
  }

  Reply<Void> redeemAll(List<Load<K, V>> loads, @Nullable Map<K, V> values) {
    boolean steps = true;
    for (Load<K, V> load : loads) {
      prepare(load, values == null ? null : values.get(load.key));
      steps &= writes.isBulkStep(load.chosen);
    }
    return steps ? Reply.ofEach(loads, this::redeem) : Reply.deferred(() -> underClaims(loads));
  }

  /** Stores a prepared result unless it has been overtaken, and ends the load. */
  Reply<Void> redeem(Load<K, V> load) {
    if (!changesEntry(load)) {
      load.end();
      return Reply.ofNull();
    } else if (load.stored == null || !writes.isBulkStep(load.chosen)) {
      return Reply.deferred(() -> underClaims(List.of(load)));
    }
    Lifetimes<K, V> lifetimes = context.lifetimes();
    Reply<Redemption> step =
        load.ticket()
            .redeem(
                load.stored,
                lifetimes.onCreate(load.chosen),
                lifetimes.onUpdate(load.chosen),
                load.tagsToStore());
    if (step.isDone() && step.await() != Redemption.BUSY) {
      end(load, step.await());
      return Reply.ofNull();
    }
    return step.then(how -> how == Redemption.BUSY ? underClaims(List.of(load)) : end(load, how))
        .recover(e -> endIfTolerated(load, e));
  }

  /** A refresh without a result drops the entry. */
  private static boolean changesEntry(Load<?, ?> load) {
    return load.stored != null || load.old != null;
  }

  private @Nullable Void end(Load<K, V> load, Redemption how) {
    load.overtaken = how == Redemption.OVERTAKEN;
    if (!load.overtaken && load.origin != Origin.LOADER) {
      context.statistics().put(load.start, 1);
    }
    load.end();
    return null;
  }

  /** Reads work in a full cache: the caller has the value, and the source still does. */
  private static boolean tolerates(Load<?, ?> load, RuntimeException failure) {
    return load.origin == Origin.LOADER && StoreFailure.meansFull(failure);
  }

  private @Nullable Void endIfTolerated(Load<K, V> load, RuntimeException failure) {
    if (!tolerates(load, failure)) {
      throw failure;
    } else if (load.old != null) {
      // The entry is still due, and without a pause every read would load it again.
      fail(load, failure);
    }
    load.end();
    return null;
  }

  /** Ends every load before any listener runs, since a listener may ask for one of the keys. */
  private @Nullable Void underClaims(List<Load<K, V>> loads) {
    var owners = new IdentityHashMap<Claim<K>, Load<K, V>>(loads.size());
    context
        .claims()
        .inBatches(
            loads,
            (load, wait) -> {
              Claim<K> claim = changesEntry(load) ? load.ticket().claim(wait) : null;
              if (claim != null) {
                owners.put(claim, load);
              } else if (!changesEntry(load) || load.ticket().isVoid()) {
                load.overtaken = changesEntry(load);
                load.end();
              }
              return claim;
            },
            load -> load.ticket != null,
            batch -> commit(batch, claim -> requireNonNull(owners.get(claim))));
    return null;
  }

  private void commit(List<Claim<K>> batch, Function<Claim<K>, Load<K, V>> owner) {
    try {
      List<Change<K, V>> written = new ArrayList<>(0);
      for (Claim<K> claim : batch) {
        Load<K, V> load = owner.apply(claim);
        claim.tolerate(e -> tolerates(load, e));
        if (load.stored == null) {
          claim.remove();
          continue;
        }
        try {
          Change<K, V> change =
              writes.prepare(
                  claim, requireNonNull(load.value), load.stored, load.chosen, load.tagsToStore());
          if (load.origin != Origin.LOADER) {
            written.add(change);
          } else {
            change.commit();
          }
        } catch (CacheFullException e) {
          endIfTolerated(load, e);
        }
      }
      if (!written.isEmpty()) {
        writes.commitAll(written, owner.apply(batch.get(0)).start);
      }
      for (Claim<K> claim : batch) {
        Load<K, V> load = owner.apply(claim);
        // Its tags may have been invalidated meanwhile.
        load.overtaken = load.stored != null && claim.value() != load.stored;
        load.end();
      }
    } catch (Throwable e) {
      batch.forEach(claim -> fail(owner.apply(claim), e));
      throw e;
    }
  }
}
