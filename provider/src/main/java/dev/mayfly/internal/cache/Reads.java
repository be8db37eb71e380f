package dev.mayfly.internal.cache;

import dev.mayfly.CacheFullException;
import dev.mayfly.Lifetime;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.ExpireCondition;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.time.Expiry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads, and the loads that follow a miss. A load runs under its key's claim, so concurrent misses
 * share it and a write that comes meanwhile lands after it. SlowLoadTest holds it to this.
 */
final class Reads<K, V> {
  private final CacheContext<K, V> context;
  private final Writes<K, V> writes;

  // What a hit needs, one step closer than through the context.
  private final Store<K, V> store;
  private final Codec<K, V> codec;
  private final Statistics statistics;
  private final @Nullable Expiry onEveryAccess;

  Reads(CacheContext<K, V> context, Writes<K, V> writes) {
    this.context = context;
    this.writes = writes;
    store = context.store();
    codec = store.codec();
    statistics = context.statistics();
    onEveryAccess = context.lifetimes().onEveryAccess();
  }

  @Nullable V get(K key) {
    long start = statistics.start();
    return valueOrLoad(key, access(key), Lifetime.DEFAULT, start);
  }

  @Nullable V getAndExpire(K key, Lifetime lifetime) {
    Expiry expiry = (Expiry) lifetime;
    if (expiry.kind() == Expiry.Kind.CONFIGURED) {
      return get(key);
    }
    long start = statistics.start();
    Object stored =
        expiry.keeps() ? store.get(key, expiry) : expire(key, expiry, ExpireCondition.ALWAYS);
    return valueOrLoad(key, stored, lifetime, start);
  }

  /** Does {@link Store#expire}, with room for the event that a past deadline brings. */
  @Nullable Object expire(K key, Expiry expiry, ExpireCondition condition) {
    if (expiry.mayBePast()) {
      context.events().backlog.awaitRoom();
    }
    return store.expire(key, expiry, condition);
  }

  private @Nullable Object access(K key) {
    return onEveryAccess != null
        ? store.get(key, onEveryAccess)
        : accessAgain(key, store.get(key, Expiry.KEEP));
  }

  /** Asks the policy about a hit, and then reads again, since the answer took time. */
  private @Nullable Object accessAgain(K key, @Nullable Object hit) {
    return hit == null ? null : store.get(key, context.lifetimes().onAccess());
  }

  private @Nullable V valueOrLoad(K key, @Nullable Object stored, Lifetime lifetime, long start) {
    if (stored != null) {
      V value = codec.decode(stored);
      statistics.read(start, true);
      return value;
    }
    statistics.read(start, false);
    return loadIfReadThrough(key, lifetime);
  }

  @Nullable V loadIfReadThrough(K key, Lifetime lifetime) {
    return context.source().readsThrough() ? load(key, lifetime) : null;
  }

  private @Nullable V load(K key, Lifetime lifetime) {
    try (Claim<K> claim = context.claims().one(key)) {
      Object stored = claim.value();
      if (stored != null) {
        return valueFoundLate(claim, stored, lifetime);
      }
      V value = context.source().load(key);
      if (value != null) {
        keepLoaded(claim, value, lifetime);
      }
      return value;
    }
  }

  /** Serves a caller who missed, and then found under the claim that another had filled the key. */
  private V valueFoundLate(Claim<K> claim, Object stored, Lifetime lifetime) {
    claim.touch(lifetime == Lifetime.DEFAULT ? context.lifetimes().onAccess() : (Expiry) lifetime);
    return codec.decode(stored);
  }

  /** Stores a loaded value, which neither goes back to the writer nor counts as a put. */
  void keepLoaded(Claim<K> claim, V value, Lifetime lifetime) {
    context.arguments().entry(claim.key(), value);
    statistics.counts().loads.increment();
    Expiry chosen = context.lifetimes().choose(claim.key(), value, lifetime);
    try {
      writes.prepare(claim, value, chosen).commit();
      claim.dropIfFull();
    } catch (CacheFullException e) {
      // Reads work in a full cache: the caller has the value, and the source still does.
    }
  }

  @Nullable V computeIfAbsent(
      K key, Lifetime lifetime, Function<? super K, ? extends @Nullable V> function) {
    long start = statistics.start();
    Object stored = access(key);
    statistics.read(start, stored != null);
    return stored != null ? codec.decode(stored) : compute(key, lifetime, function, start);
  }

  private @Nullable V compute(
      K key, Lifetime lifetime, Function<? super K, ? extends @Nullable V> function, long start) {
    try (Claim<K> claim = context.claims().one(key)) {
      Object stored = claim.value();
      if (stored != null) {
        return valueFoundLate(claim, stored, Lifetime.DEFAULT);
      }
      V value = function.apply(key);
      if (value != null) {
        context.arguments().entry(key, value);
        statistics.counts().loads.increment();
        writes.put(claim, value, lifetime, start);
      }
      return value;
    }
  }

  Map<K, V> getAll(List<K> keys) {
    long start = statistics.start();
    @Nullable Object[] found =
        store.getAll(keys, onEveryAccess != null ? onEveryAccess : Expiry.KEEP);
    Map<K, V> values = new HashMap<>(keys.size() + keys.size() / 3 + 1);
    List<K> missing = new ArrayList<>();
    for (int i = 0; i < found.length; i++) {
      K key = keys.get(i);
      Object stored = onEveryAccess != null ? found[i] : accessAgain(key, found[i]);
      if (stored == null) {
        missing.add(key);
      } else {
        values.put(key, codec.decode(stored));
      }
    }
    statistics.read(start, keys.size() - missing.size(), missing.size());
    if (context.source().readsThrough()) {
      loadAll(missing, /* replace= */ false, values::put);
    }
    return values;
  }

  /**
   * Loads the keys that are absent, or with {@code replace} all of them.
   *
   * @param results hears each key's value, loaded or present; null if nobody is reading them
   */
  void loadAll(List<K> keys, boolean replace, @Nullable BiConsumer<K, V> results) {
    context.claims().inBatches(keys, batch -> loadBatch(batch, replace, results));
  }

  private void loadBatch(
      List<Claim<K>> batch, boolean replace, @Nullable BiConsumer<K, V> results) {
    List<K> wanted = new ArrayList<>();
    for (Claim<K> claim : batch) {
      if (replace || claim.value() == null) {
        wanted.add(claim.key());
      }
    }
    Map<K, V> loaded = wanted.isEmpty() ? Map.of() : context.source().loadAll(wanted);
    for (Claim<K> claim : batch) {
      Object stored = replace ? null : claim.value();
      V value = stored == null ? loaded.get(claim.key()) : null;
      if (value != null) {
        keepLoaded(claim, value, Lifetime.DEFAULT);
      } else if (stored != null && results != null) {
        value = valueFoundLate(claim, stored, Lifetime.DEFAULT);
      }
      if (value != null && results != null) {
        results.accept(claim.key(), value);
      }
    }
  }
}
