package dev.mayfly.internal.cache;

import dev.mayfly.Lifetime;
import dev.mayfly.internal.cache.Load.Origin;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.ExpireCondition;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.Store.Read;
import dev.mayfly.internal.store.Ticket.Purpose;
import dev.mayfly.internal.time.Expiry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads, which pass their misses on to {@link Loads}. */
final class Reads<K, V> {
  private final CacheContext<K, V> context;
  private final Writes<K, V> writes;
  private final Loads<K, V> loads;

  // What a hit needs, one step closer than through the context.
  private final Store<K, V> store;
  private final Codec<K, V> codec;
  private final Statistics statistics;
  private final @Nullable Expiry onEveryAccess;

  Reads(CacheContext<K, V> context, Writes<K, V> writes, Loads<K, V> loads) {
    this.context = context;
    this.writes = writes;
    this.loads = loads;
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
    if (lifetime == Lifetime.DEFAULT) {
      return get(key);
    }
    long start = statistics.start();
    return valueOrLoad(key, touch(key, lifetime), lifetime, start);
  }

  private @Nullable Object touch(K key, Lifetime lifetime) {
    Expiry expiry = (Expiry) lifetime;
    return expiry.keeps()
        ? store.get(key, expiry, Read.USE)
        : writes.expire(key, expiry, ExpireCondition.ALWAYS).await();
  }

  private @Nullable Object access(K key) {
    return onEveryAccess != null
        ? store.get(key, onEveryAccess, Read.USE)
        : accessAgain(key, store.get(key, Expiry.KEEP, Read.USE));
  }

  /** Asks the policy about a hit, and then reads again, since the answer took time. */
  private @Nullable Object accessAgain(K key, @Nullable Object hit) {
    return hit == null ? null : store.get(key, context.lifetimes().onAccess(), Read.USE);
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
    if (!context.source().readsThrough()) {
      return null;
    }
    Load<K, V> load = new Load<>(key, Origin.LOADER, Purpose.MISS, lifetime, 0);
    V value = loads.load(load, context.source()::load);
    if (load.shared && lifetime != Lifetime.DEFAULT) {
      touch(key, lifetime);
    }
    return value;
  }

  @Nullable V computeIfAbsent(
      K key, Lifetime lifetime, Function<? super K, ? extends @Nullable V> function) {
    long start = statistics.start();
    Object stored = access(key);
    statistics.read(start, stored != null);
    return stored != null
        ? codec.decode(stored)
        : loads.load(new Load<>(key, Origin.FUNCTION, Purpose.MISS, lifetime, start), function);
  }

  Map<K, V> getAll(List<K> keys) {
    long start = statistics.start();
    @Nullable Object[] found =
        store.getAll(keys, onEveryAccess != null ? onEveryAccess : Expiry.KEEP).await();
    Map<K, V> values = new HashMap<>(keys.size() + keys.size() / 3 + 1);
    List<Load<K, V>> missing = new ArrayList<>();
    for (int i = 0; i < found.length; i++) {
      K key = keys.get(i);
      Object stored = onEveryAccess != null ? found[i] : accessAgain(key, found[i]);
      if (stored != null) {
        values.put(key, codec.decode(stored));
      } else if (context.source().readsThrough()) {
        missing.add(new Load<>(key, Origin.LOADER, Purpose.MISS, Lifetime.DEFAULT, start));
      }
    }
    statistics.read(start, values.size(), keys.size() - values.size());
    if (!missing.isEmpty()) {
      loads.loadAll(missing, context.source()::loadAll);
    }
    for (Load<K, V> load : missing) {
      V value = loads.answer(load);
      if (value != null) {
        values.put(load.key, value);
      }
    }
    return values;
  }

  /** Loads the keys that are absent, or with {@code replace} all of them. */
  void loadAll(List<K> keys, boolean replace) {
    Purpose purpose = replace ? Purpose.RELOAD : Purpose.MISS;
    List<Load<K, V>> wanted = new ArrayList<>(keys.size());
    keys.forEach(key -> wanted.add(new Load<>(key, Origin.LOADER, purpose, Lifetime.DEFAULT, 0)));
    loads.loadAll(wanted, context.source()::loadAll);
  }
}
