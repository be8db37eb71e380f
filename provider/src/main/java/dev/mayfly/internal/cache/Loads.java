package dev.mayfly.internal.cache;

import static java.util.Objects.requireNonNull;

import dev.mayfly.CacheFullException;
import dev.mayfly.internal.cache.Load.Origin;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Codec;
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
  @Nullable V load(Load<K, V> load, Function<? super K, ? extends @Nullable V> source) {
    Claims.reserveStack();
    for (long since = 0; !load.answered; ) {
      accept(load, store.ticket(load.key, load.purpose, /* wait= */ true).await());
      if (load.ticket != null) {
        try {
          load.ticket.enter();
          prepare(load, source.apply(load.key));
          redeem(load).await();
        } catch (Throwable e) {
          load.fail(e);
          throw e;
        }
      } else if (load.running != null) {
        since = since != 0 ? since : System.nanoTime();
        hear(load, context.waits().join(load.running, since));
      }
    }
    return answer(load);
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
      run(acquire(pending, retry).await(), source);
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
      granted.forEach(load -> load.fail(e));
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
    Reply<Void> asked;
    Reply<?> first = waitForFirst ? ask(loads.get(0), /* wait= */ true) : Reply.ofNull();
    List<Load<K, V>> others = waitForFirst ? loads.subList(1, loads.size()) : loads;
    if (first.isDone()) {
      asked = Reply.ofEach(others, load -> ask(load, /* wait= */ false));
    } else {
      asked = first.then(done -> Reply.ofEach(others, load -> ask(load, false)).await());
    }
    return asked
        .recover(
            e -> {
              loads.forEach(load -> load.fail(e));
              throw e;
            })
        .map(done -> filter(loads, load -> load.ticket != null));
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
    boolean sameSource = load.origin == Origin.LOADER && other.origin == Origin.LOADER;
    if (load.disappointed || (other.failure == null && (other.stored != null || sameSource))) {
      Throwables.rethrow(other.failure);
      load.overtaken = other.overtaken;
      share(load, other.stored);
    }
    load.disappointed = true;
  }

  /** Returns an ended load's value. Unless it {@link #isAnswerReady is ready}, this may wait. */
  @Nullable V answer(Load<K, V> load) {
    if (load.overtaken && load.origin == Origin.FUNCTION) {
      Object present = store.get(load.key, Expiry.KEEP, Store.Read.PEEK);
      if (present != null) {
        return codec.decode(present);
      }
    }
    return load.shared && load.stored != null ? codec.decode(load.stored) : load.value;
  }

  static boolean isAnswerReady(Load<?, ?> load) {
    return !load.overtaken || load.origin == Origin.LOADER;
  }

  /** Takes the source's result, and runs what could refuse it. */
  void prepare(Load<K, V> load, @Nullable V value) {
    load.value = value;
    if (value != null) {
      context.arguments().entry(load.key, value);
      context.statistics().counts().loads.increment();
      load.chosen = context.lifetimes().choose(load.key, value, load.lifetime);
      load.stored = codec.encode(value);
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
    if (load.stored == null) {
      load.end();
      return Reply.ofNull();
    } else if (!writes.isBulkStep(load.chosen)) {
      return Reply.deferred(() -> underClaims(List.of(load)));
    }
    Lifetimes<K, V> lifetimes = context.lifetimes();
    Reply<Redemption> step =
        load.ticket()
            .redeem(load.stored, lifetimes.onCreate(load.chosen), lifetimes.onUpdate(load.chosen));
    if (step.isDone() && step.await() != Redemption.BUSY) {
      end(load, step.await());
      return Reply.ofNull();
    }
    return step.then(how -> how == Redemption.BUSY ? underClaims(List.of(load)) : end(load, how))
        .recover(e -> endIfTolerated(load, e));
  }

  private @Nullable Void end(Load<K, V> load, Redemption how) {
    load.overtaken = how == Redemption.OVERTAKEN;
    if (!load.overtaken && load.origin == Origin.FUNCTION) {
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
              Claim<K> claim = load.stored == null ? null : load.ticket().claim(wait);
              if (claim != null) {
                owners.put(claim, load);
              } else if (load.stored == null || load.ticket().isVoid()) {
                load.overtaken = load.stored != null;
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
        try {
          Change<K, V> change =
              writes.prepare(
                  claim, requireNonNull(load.value), requireNonNull(load.stored), load.chosen);
          if (load.origin == Origin.FUNCTION) {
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
      batch.forEach(claim -> owner.apply(claim).end());
    } catch (Throwable e) {
      batch.forEach(claim -> owner.apply(claim).fail(e));
      throw e;
    }
  }
}
