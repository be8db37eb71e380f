package dev.mayfly.internal.cache;

import static dev.mayfly.internal.store.Store.BUSY;

import dev.mayfly.CacheFullException;
import dev.mayfly.Lifetime;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.guard.SizeEstimator;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.Condition;
import dev.mayfly.internal.store.ExpireCondition;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoreFailure;
import dev.mayfly.internal.store.WriteMode;
import dev.mayfly.internal.time.Expiry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;
import javax.cache.event.CacheEntryListenerException;
import org.jspecify.annotations.Nullable;

/**
 * Puts and removals. Each one claims the key, looks, calls the writer, commits and tells the
 * listeners; with no user code to run before the commit, the store does all that in a single step.
 */
final class Writes<K, V> {
  private final String cacheName;
  private final Arguments<K, V> arguments;
  private final Store<K, V> store;
  private final Codec<K, V> codec;
  private final Function<V, Object> encoder;
  private final List<String> tags;
  private final Claims<K> claims;
  private final Claims<K> writeClaims;
  private final Lifetimes<K, V> lifetimes;
  private final Source<K, V> source;
  private final Events<K, V> events;
  private final Statistics statistics;
  private final @Nullable ToIntBiFunction<? super K, ? super V> weigher;
  private final boolean weighted;
  private final boolean alwaysClaims;

  Writes(CacheContext<K, V> context, Function<V, Object> encoder) {
    MayflyConfiguration<K, V> configuration = context.configuration();
    this.encoder = encoder;
    tags = context.tags();
    writeClaims = context.writeClaims();
    cacheName = context.name();
    arguments = context.arguments();
    store = context.store();
    codec = store.codec();
    claims = context.claims();
    lifetimes = context.lifetimes();
    source = context.source();
    events = context.events();
    statistics = context.statistics();
    weighted = configuration.getMaxWeight().isPresent();
    weigher = configuration.getWeigher().orElse(null);
    boolean mayRefuse =
        !configuration.isEvictionEnabled() && configuration.getMaxEntries().isPresent();
    alwaysClaims = source.writesThrough() || weighted || mayRefuse;
  }

  Object encode(V value) {
    return encoder.apply(value);
  }

  /** Whether a write with this lifetime can be a single step. */
  boolean isStep(Expiry chosen) {
    return !alwaysClaims && lifetimes.isSimple(chosen);
  }

  /** Bulk calls take claims for their listeners' sake, so that one's failure stops no other key. */
  boolean isBulkStep(Expiry chosen) {
    return isStep(chosen) && !events.hasListeners();
  }

  /** Stores a value if {@code mode} applies, and answers as {@link Store#write} does. */
  Reply<@Nullable Object> put(K key, V value, WriteMode mode, Lifetime lifetime) {
    return put(key, value, mode, lifetime, tags);
  }

  Reply<@Nullable Object> put(
      K key, V value, WriteMode mode, Lifetime lifetime, List<String> tags) {
    long start = statistics.start();
    Expiry chosen = lifetimes.choose(key, value, lifetime);
    return write(key, value, encode(value), mode, chosen, tags, start);
  }

  /** Removes an entry, and answers as {@link Store#write} does. */
  Reply<@Nullable Object> remove(K key, WriteMode mode) {
    return write(key, null, null, mode, Expiry.KEEP, tags, statistics.start());
  }

  private Reply<@Nullable Object> write(
      K key,
      @Nullable V value,
      @Nullable Object stored,
      WriteMode mode,
      Expiry chosen,
      List<String> tags,
      long start) {
    if (!isBulkStep(chosen)) {
      return Reply.deferred(
          () -> {
            Object old = stepAndWait(key, stored, mode, chosen, tags, start);
            return old != BUSY ? old : underClaim(key, value, stored, mode, chosen, tags, start);
          });
    }
    Reply<@Nullable Object> step = step(key, stored, mode, chosen, tags);
    if (step.isDone() && step.await() != BUSY) {
      count(start, stored, mode, step.await());
      return step;
    }
    return step.then(
        old ->
            old != BUSY
                ? count(start, stored, mode, old)
                : underClaim(key, value, stored, mode, chosen, tags, start));
  }

  private Reply<@Nullable Object> step(
      K key, @Nullable Object stored, Condition condition, Expiry chosen, List<String> tags) {
    return store.write(
        key, stored, condition, lifetimes.onCreate(chosen), lifetimes.onUpdate(chosen), tags);
  }

  /** Makes and counts a single step that listeners may hear, or else answers {@code BUSY}. */
  private @Nullable Object stepAndWait(
      K key,
      @Nullable Object stored,
      Condition condition,
      Expiry chosen,
      List<String> tags,
      long start) {
    if (!isStep(chosen)) {
      return BUSY;
    } else if (events.hasListeners()) {
      claims.awaitRoom();
    }
    Object old;
    try {
      old = step(key, stored, condition, chosen, tags).await();
    } catch (CacheEntryListenerException e) {
      // They have heard of it, so it applied.
      count(start, stored, condition, condition.applies(true) ? Store.PRESENT : null);
      throw e;
    }
    return old == BUSY ? BUSY : count(start, stored, condition, old);
  }

  private @Nullable Object count(
      long start, @Nullable Object stored, Condition condition, @Nullable Object old) {
    countLook(start, condition, old);
    if (stored == null) {
      statistics.removed(start, old != null ? 1 : 0);
    } else {
      statistics.put(start, condition.applies(old != null) ? 1 : 0);
    }
    return old;
  }

  private void countLook(long start, Condition condition, @Nullable Object old) {
    if (condition != WriteMode.ALWAYS) {
      statistics.read(start, old != null);
    }
  }

  private @Nullable Object underClaim(
      K key,
      @Nullable V value,
      @Nullable Object stored,
      WriteMode mode,
      Expiry chosen,
      List<String> tags,
      long start) {
    try (Claim<K> claim = (mode == WriteMode.ALWAYS ? writeClaims : claims).one(key)) {
      Object old = claim.value();
      countLook(start, mode, old);
      if (value == null || stored == null) {
        remove(claim, start);
      } else if (mode.applies(old != null)) {
        commit(prepare(claim, value, stored, chosen, tags), start);
      }
      // Without a writer, putIfAbsent only fills a miss.
      if (mode != WriteMode.IF_ABSENT || (old == null && source.writesThrough())) {
        store.outdate(key);
      }
      return old;
    }
  }

  /** Does {@link Store#expire}, under a claim if need be. */
  Reply<@Nullable Object> expire(K key, Expiry expiry, ExpireCondition condition) {
    if (expiry.needsClock() && !condition.gt()) {
      // Another instance's copy may have a later deadline.
      store.outdate(key);
    }
    if (expiry.mayBePast() && events.hasListeners()) {
      return Reply.deferred(() -> expireUnderClaim(key, expiry, condition));
    }
    Reply<@Nullable Object> step = store.expire(key, expiry, condition);
    return step.isDone() && step.await() != BUSY
        ? step
        : step.then(value -> value != BUSY ? value : expireUnderClaim(key, expiry, condition));
  }

  private @Nullable Object expireUnderClaim(K key, Expiry expiry, ExpireCondition condition) {
    try (Claim<K> claim = claims.one(key)) {
      Object value = claim.value();
      if (!condition.allows(claim.deadlineAfter(Expiry.KEEP), claim.deadlineAfter(expiry))) {
        return null;
      }
      claim.touch(expiry);
      return value;
    }
  }

  /** Replaces the value if it equals {@code expected}, or removes it if {@code value} is null. */
  boolean compareAndSet(K key, V expected, @Nullable V value) {
    long start = statistics.start();
    Expiry chosen = value == null ? Expiry.KEEP : lifetimes.choose(key, value, Lifetime.DEFAULT);
    Object stored = value == null ? null : encode(value);
    Object old = stepAndWait(key, stored, new Condition.IfEqual(expected), chosen, tags, start);
    return old != BUSY
        ? old != null
        : compareAndSetUnderClaim(key, expected, value, stored, chosen, start);
  }

  private boolean compareAndSetUnderClaim(
      K key, V expected, @Nullable V value, @Nullable Object stored, Expiry chosen, long start) {
    try (Claim<K> claim = claims.one(key)) {
      Object old = claim.value();
      statistics.read(start, old != null);
      if (old == null) {
        return false;
      }
      if (!expected.equals(codec.decode(old))) {
        claim.touch(lifetimes.onAccess());
        return false;
      }
      if (value == null || stored == null) {
        remove(claim, start);
      } else {
        commit(prepare(claim, value, stored, chosen, tags), start);
      }
      return true;
    } finally {
      // Another instance's copy may have matched.
      store.outdate(key);
    }
  }

  void put(Claim<K> claim, V value, Lifetime lifetime, long start) {
    commit(prepare(claim, value, lifetime), start);
    store.outdate(claim.key());
  }

  /** Stores what a processor has read through, which calls no writer and counts as no put. */
  void keepLoaded(Claim<K> claim, V value, Lifetime lifetime) {
    arguments.entry(claim.key(), value);
    statistics.counts().loads.increment();
    try {
      prepare(claim, value, lifetime).commit();
      claim.tolerate(StoreFailure::isFull);
    } catch (CacheFullException e) {
      // Reads work in a full cache: the caller has the value, and the source still does.
    }
  }

  private Change<K, V> prepare(Claim<K> claim, V value, Lifetime lifetime) {
    Expiry chosen = lifetimes.choose(claim.key(), value, lifetime);
    return prepare(claim, value, encode(value), chosen, tags);
  }

  void remove(Claim<K> claim, long start) {
    source.delete(claim.key());
    removeDeleted(claim, start);
  }

  /** Runs all that could refuse a write. {@code chosen} comes from {@link Lifetimes#choose}. */
  Change<K, V> prepare(
      Claim<K> claim, V value, Object stored, Expiry chosen, @Nullable List<String> tags) {
    int weight = weighted ? weigh(claim.key(), value, stored) : 1;
    Expiry expiry = claim.value() == null ? lifetimes.onCreate(chosen) : lifetimes.onUpdate(chosen);
    claim.reserve(weight);
    return new Change<>(claim, value, stored, weight, expiry, tags);
  }

  /** Checks and weighs an entry that comes from a snapshot. */
  int weighRestored(K key, V value, Object stored) {
    arguments.entry(key, value);
    return weighted ? weigh(key, value, stored) : 1;
  }

  private int weigh(K key, V value, Object stored) {
    int weight =
        weigher == null ? SizeEstimator.entryBytes(key, stored) : weigher.applyAsInt(key, value);
    if (weight < 0) {
      throw new IllegalArgumentException(
          "The weigher of cache '%s' returned %d for a %s. A weight must be zero or more."
              .formatted(cacheName, weight, value.getClass().getName()));
    }
    return weight;
  }

  /** Commits the results of one call of a function, with one call of the writer. */
  void commitAll(List<Change<K, V>> changes, long start) {
    if (changes.size() == 1) {
      commit(changes.get(0), start);
    } else {
      source.writeAll(changes, change -> commitWritten(change, start));
    }
  }

  private void commit(Change<K, V> change, long start) {
    source.write(change.claim().key(), change.value());
    commitWritten(change, start);
  }

  private void commitWritten(Change<K, V> change, long start) {
    statistics.put(start, change.commit() ? 1 : 0);
  }

  private void removeDeleted(Claim<K> claim, long start) {
    store.outdate(claim.key());
    if (claim.value() != null) {
      claim.remove();
      statistics.removed(start, 1);
    }
  }

  Reply<Void> putAll(List<K> keys, List<V> values) {
    long start = statistics.start();
    Object[] stored = new Object[keys.size()];
    Arrays.setAll(stored, i -> encode(values.get(i)));
    if (lifetimes.variesByEntry() || !isBulkStep(Expiry.CONFIGURED)) {
      return Reply.deferred(() -> putAllUnderClaims(keys, values, stored, start));
    }
    return stepAll(keys, values, stored, Expiry.CONFIGURED, start);
  }

  /** Writes or removes the keys in single steps, and those that are busy under a claim. */
  private Reply<Void> stepAll(
      List<K> keys,
      List<? extends @Nullable V> values,
      @Nullable Object[] stored,
      Expiry chosen,
      long start) {
    Function<@Nullable Object[], @Nullable Void> finish =
        old -> {
          int done = 0;
          try {
            for (int i = 0; i < old.length; i++) {
              if (old[i] == BUSY) {
                underClaim(
                    keys.get(i), values.get(i), stored[i], WriteMode.ALWAYS, chosen, tags, start);
              } else if (stored[i] != null || old[i] != null) {
                done++;
              }
            }
          } catch (StoreFailure e) {
            throw StoreFailure.partlyDone(e);
          }
          if (chosen.keeps()) {
            statistics.removed(start, done);
          } else {
            statistics.put(start, done);
          }
          return null;
        };
    Reply<@Nullable Object[]> steps =
        store.writeAll(keys, stored, lifetimes.onCreate(chosen), lifetimes.onUpdate(chosen), tags);
    return steps.isDone() && !Arrays.asList(steps.await()).contains(BUSY)
        ? steps.map(finish)
        : steps.then(finish);
  }

  private @Nullable Void putAllUnderClaims(
      List<K> keys, List<V> values, Object[] stored, long start) {
    IdentityHashMap<K, Integer> indexes = new IdentityHashMap<>(keys.size());
    for (int i = 0; i < keys.size(); i++) {
      indexes.put(keys.get(i), i);
    }
    writeClaims.inBatches(
        keys,
        batch -> {
          List<Change<K, V>> changes = new ArrayList<>(batch.size());
          for (Claim<K> claim : batch) {
            int i = Objects.requireNonNull(indexes.get(claim.key()));
            Expiry chosen = lifetimes.choose(claim.key(), values.get(i), Lifetime.DEFAULT);
            changes.add(prepare(claim, values.get(i), stored[i], chosen, tags));
          }
          source.writeAll(
              changes,
              change -> {
                commitWritten(change, start);
                store.outdate(change.claim().key());
              });
        });
    return null;
  }

  void removeAll(List<K> keys) {
    long start = statistics.start();
    if (isBulkStep(Expiry.KEEP)) {
      List<@Nullable V> none = Collections.nCopies(keys.size(), null);
      stepAll(keys, none, new Object[keys.size()], Expiry.KEEP, start).await();
    } else {
      writeClaims.inBatches(keys, batch -> removeClaimed(batch, start));
    }
  }

  private void removeClaimed(List<Claim<K>> batch, long start) {
    source.deleteAll(batch, claim -> removeDeleted(claim, start));
  }

  /**
   * Removes every entry.
   *
   * @param own the claims of a processor that calls this, which cannot be taken a second time
   */
  void removeEverything(List<Claim<K>> own) {
    long start = statistics.start();
    own.removeIf(claim -> claim.value() == null);
    removeClaimed(own, start);
    if (source.writesThrough()) {
      Removals.keyByKey(
          store, Selection.ALL, keys -> removeAll(keys.stream().map(codec::copyKey).toList()));
    } else {
      invalidate(Selection.ALL);
    }
  }

  /** Drops cached copies without calling the writer, and returns how many. */
  long invalidate(Selection selection) {
    long start = statistics.start();
    long removed;
    try {
      removed = Removals.invalidate(store, selection, claims, events.hasListeners());
    } catch (StoreFailure e) {
      if (!(store instanceof OutageStore<K, V> remote && remote.bypasses(selection, e))) {
        throw e;
      }
      return 0;
    }
    statistics.removed(start, removed);
    return removed;
  }

  /** Likewise for one key. */
  void discard(K key) {
    long start = statistics.start();
    if (stepAndWait(key, null, WriteMode.ALWAYS, Expiry.KEEP, tags, start) == BUSY) {
      try (Claim<K> claim = writeClaims.one(key)) {
        removeDeleted(claim, start);
      }
    }
  }
}
