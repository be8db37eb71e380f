package dev.mayfly.internal.cache;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.guard.SizeEstimator;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.PendingEvent;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoredEntry;
import dev.mayfly.internal.store.WriteMode;
import dev.mayfly.internal.time.Expiry;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.ToIntBiFunction;
import javax.cache.event.CacheEntryListenerException;
import org.jspecify.annotations.Nullable;

/**
 * Puts and removals. Each one claims the key, looks, calls the writer, commits and tells the
 * listeners; with no user code to run before the commit, the store does all that in a single step.
 */
final class Writes<K, V> {
  /** How many keys {@code removeAll()} claims at once. */
  private static final int REMOVAL_BATCH = 4096;

  /** Stands for an old value that the caller does not need. */
  private static final Object PRESENT = new Object();

  private final String cacheName;
  private final Store<K, V> store;
  private final Codec<K, V> codec;
  private final Claims<K> claims;
  private final Lifetimes<K, V> lifetimes;
  private final Source<K, V> source;
  private final Events<K, V> events;
  private final Statistics statistics;
  private final @Nullable ToIntBiFunction<? super K, ? super V> weigher;
  private final boolean weighted;
  private final boolean alwaysClaims;

  Writes(CacheContext<K, V> context, MayflyConfiguration<K, V> configuration) {
    cacheName = context.name();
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

  private boolean needsClaim() {
    return alwaysClaims || events.hasListeners();
  }

  /** Stores a value if {@code mode} applies, and answers as {@link Store#write} does. */
  @Nullable Object put(K key, V value, WriteMode mode, Lifetime lifetime) {
    long start = statistics.start();
    Expiry chosen = lifetimes.choose(key, value, lifetime);
    if (needsClaim() || !lifetimes.isSimple(chosen)) {
      boolean onlyOverwrites = mode == WriteMode.ALWAYS || mode == WriteMode.IF_PRESENT;
      return onlyOverwrites && tryReplace(key, null, value, chosen, mode, start)
          ? PRESENT
          : putUnderClaim(key, value, mode, chosen, start);
    }
    Object stored = codec.encode(value);
    Object old =
        store.write(key, stored, mode, lifetimes.onCreate(chosen), lifetimes.onUpdate(chosen));
    countLook(start, mode, old);
    statistics.put(start, mode.applies(old != null) ? 1 : 0);
    return old;
  }

  private @Nullable Object putUnderClaim(
      K key, V value, WriteMode mode, Expiry chosen, long start) {
    try (Claim<K> claim = claims.one(key)) {
      Object old = claim.value();
      countLook(start, mode, old);
      if (mode.applies(old != null)) {
        commit(prepare(claim, value, chosen), start);
      }
      return old;
    }
  }

  /** Removes an entry, and answers as {@link Store#write} does. */
  @Nullable Object remove(K key, WriteMode mode) {
    long start = statistics.start();
    if (!needsClaim()) {
      Object old = store.write(key, null, mode, Expiry.KEEP, Expiry.KEEP);
      countLook(start, mode, old);
      statistics.removed(start, old != null ? 1 : 0);
      return old;
    }
    if (mode == WriteMode.ALWAYS && tryReplace(key, null, null, Expiry.KEEP, mode, start)) {
      return PRESENT;
    }
    try (Claim<K> claim = claims.one(key)) {
      Object old = claim.value();
      countLook(start, mode, old);
      remove(claim, start);
      return old;
    }
  }

  /** Spares a live entry the claim, when only listeners or a comparison would call for one. */
  private boolean tryReplace(
      K key, @Nullable V expected, @Nullable V value, Expiry chosen, WriteMode mode, long start) {
    if (alwaysClaims || !lifetimes.isSimple(chosen)) {
      return false;
    }
    if (events.hasListeners()) {
      claims.awaitRoom();
    }
    PendingEvent notice = store.tryReplace(key, expected, value, lifetimes.onUpdate(chosen));
    if (notice == null) {
      return false;
    }
    try {
      countLook(start, mode, PRESENT);
      statistics.put(start, value != null ? 1 : 0);
      statistics.removed(start, value == null ? 1 : 0);
    } finally {
      notice.deliver();
    }
    return true;
  }

  private void countLook(long start, WriteMode mode, @Nullable Object old) {
    if (mode != WriteMode.ALWAYS) {
      statistics.read(start, old != null);
    }
  }

  /** Replaces the value if it equals {@code expected}, or removes it if {@code value} is null. */
  boolean compareAndSet(K key, V expected, @Nullable V value) {
    long start = statistics.start();
    Expiry chosen = value == null ? Expiry.KEEP : Expiry.CONFIGURED;
    return (!lifetimes.variesByEntry()
            && tryReplace(key, expected, value, chosen, WriteMode.IF_PRESENT, start))
        || compareAndSetUnderClaim(key, expected, value, start);
  }

  private boolean compareAndSetUnderClaim(K key, V expected, @Nullable V value, long start) {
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
      if (value == null) {
        remove(claim, start);
      } else {
        put(claim, value, Lifetime.DEFAULT, start);
      }
      return true;
    }
  }

  void put(Claim<K> claim, V value, Lifetime lifetime, long start) {
    commit(prepare(claim, value, lifetimes.choose(claim.key(), value, lifetime)), start);
  }

  void remove(Claim<K> claim, long start) {
    source.delete(claim.key());
    removeDeleted(claim, start);
  }

  /** Runs all that could refuse a write. {@code chosen} comes from {@link Lifetimes#choose}. */
  Change<K, V> prepare(Claim<K> claim, V value, Expiry chosen) {
    Object stored = codec.encode(value);
    int weight = weighted ? weigh(claim.key(), value, stored) : 1;
    Expiry expiry = claim.value() == null ? lifetimes.onCreate(chosen) : lifetimes.onUpdate(chosen);
    claim.reserve(weight);
    return new Change<>(claim, value, stored, weight, expiry);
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

  private void commit(Change<K, V> change, long start) {
    source.write(change.claim().key(), change.value());
    commitWritten(change, start);
  }

  private void commitWritten(Change<K, V> change, long start) {
    statistics.put(start, change.commit() ? 1 : 0);
  }

  private void removeDeleted(Claim<K> claim, long start) {
    if (claim.value() != null) {
      claim.remove();
      statistics.removed(start, 1);
    }
  }

  void putAll(List<K> keys, List<V> values) {
    long start = statistics.start();
    Expiry configured = Expiry.CONFIGURED;
    if (!needsClaim() && !lifetimes.variesByEntry() && lifetimes.isSimple(configured)) {
      List<Object> stored = new ArrayList<>(values.size());
      for (V value : values) {
        stored.add(codec.encode(value));
      }
      store.putAll(keys, stored, lifetimes.onCreate(configured), lifetimes.onUpdate(configured));
      statistics.put(start, keys.size());
      return;
    }
    IdentityHashMap<K, V> valueOf = new IdentityHashMap<>(keys.size());
    for (int i = 0; i < keys.size(); i++) {
      valueOf.put(keys.get(i), values.get(i));
    }
    claims.inBatches(
        keys,
        batch -> {
          List<Change<K, V>> changes = new ArrayList<>(batch.size());
          for (Claim<K> claim : batch) {
            V value = Objects.requireNonNull(valueOf.get(claim.key()));
            changes.add(
                prepare(claim, value, lifetimes.choose(claim.key(), value, Lifetime.DEFAULT)));
          }
          source.writeAll(changes, change -> commitWritten(change, start));
        });
  }

  void removeAll(List<K> keys) {
    long start = statistics.start();
    if (needsClaim()) {
      claims.inBatches(keys, batch -> removeClaimed(batch, start));
    } else {
      statistics.removed(start, store.removeAll(keys));
    }
  }

  private void removeClaimed(List<Claim<K>> batch, long start) {
    source.deleteAll(batch, claim -> removeDeleted(claim, start));
  }

  void removeAll() {
    long start = statistics.start();

    // Called from a loader or processor, it cannot claim that key a second time.
    List<Claim<K>> own = Claim.heldOn(store);
    own.removeIf(claim -> claim.value() == null);
    removeClaimed(own, start);

    OptionalLong removed = needsClaim() ? OptionalLong.empty() : store.removeAllAtOnce();
    if (removed.isPresent()) {
      statistics.removed(start, removed.getAsLong());
    } else {
      try {
        removeKeyByKey();
      } catch (RuntimeException e) {
        throw store.partlyDone(e);
      }
    }
  }

  private void removeKeyByKey() {
    // Loads first: one that ends before it can be cancelled is then found by the iteration.
    store.cancelLoads();

    CacheEntryListenerException listenerFailure = null;
    for (Iterator<StoredEntry<K>> entries = store.entries(); entries.hasNext(); ) {
      List<K> keys = new ArrayList<>();
      while (keys.size() < REMOVAL_BATCH && entries.hasNext()) {
        K key = entries.next().key();
        keys.add(source.writesThrough() ? codec.copyKey(key) : key);
      }
      try {
        removeAll(keys);
      } catch (CacheEntryListenerException e) {
        listenerFailure = e;
      }
    }
    if (listenerFailure != null) {
      throw listenerFailure;
    }
  }
}
