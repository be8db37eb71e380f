package dev.mayfly.internal.cache;

import dev.mayfly.Lifetime;
import dev.mayfly.internal.cache.Load.Origin;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.Due;
import dev.mayfly.internal.store.ExpireCondition;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.Store.Read;
import dev.mayfly.internal.store.Ticket.Purpose;
import dev.mayfly.internal.time.Expiry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Blocking reads, which pass their misses and the entries due for refresh on to {@link Loads}. */
final class Reads<K, V> {
  /** What a bulk read has found, and what it has yet to load. */
  record Found<K, V>(Map<K, V> values, List<Load<K, V>> missing, List<Load<K, V>> due) {}

  private final CacheContext<K, V> context;
  private final Writes<K, V> writes;
  private final Loads<K, V> loads;
  private final AsyncLoads<K, V> asyncLoads;

  // What a hit needs, one step closer than through the context.
  private final Store<K, V> store;
  private final Codec<K, V> codec;
  private final Statistics statistics;
  private final @Nullable Expiry onEveryAccess;

  /** Whether a store's answer can be {@link Due}. Asking the answer would load its header. */
  private final boolean refreshes;

  Reads(
      CacheContext<K, V> context,
      Writes<K, V> writes,
      Loads<K, V> loads,
      AsyncLoads<K, V> asyncLoads) {
    this.context = context;
    this.writes = writes;
    this.loads = loads;
    this.asyncLoads = asyncLoads;
    store = context.store();
    codec = store.codec();
    statistics = context.statistics();
    onEveryAccess = context.lifetimes().onEveryAccess();
    refreshes = context.hasRefresh();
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

  /** Reads as a use of the entry, and answers as {@link Store#get} does. */
  @Nullable Object access(K key) {
    return onEveryAccess != null
        ? store.get(key, onEveryAccess, Read.USE)
        : accessAgain(key, store.get(key, Expiry.KEEP, Read.USE));
  }

  /** Likewise, but answers {@link Store#BUSY} rather than wait or ask a user's policy. */
  @Nullable Object accessAtOnce(K key) {
    return onEveryAccess != null ? store.get(key, onEveryAccess, Read.USE_AT_ONCE) : Store.BUSY;
  }

  /** Likewise, for a caller that may not block. */
  Reply<@Nullable Object[]> accessAll(List<K> keys) {
    if (onEveryAccess != null) {
      return store.getAll(keys, onEveryAccess);
    }
    return store
        .getAll(keys, Expiry.KEEP)
        .then(
            found -> {
              Arrays.setAll(found, i -> accessAgain(keys.get(i), found[i]));
              return found;
            });
  }

  /** Asks the policy about a hit, and then reads again, since the answer took time. */
  private @Nullable Object accessAgain(K key, @Nullable Object hit) {
    return hit == null ? null : store.get(key, context.lifetimes().onAccess(), Read.USE);
  }

  boolean isDue(Object read) {
    return refreshes && read instanceof Due;
  }

  private @Nullable V valueOrLoad(K key, @Nullable Object read, Lifetime lifetime, long start) {
    if (read != null && !isDue(read)) {
      V value = codec.decode(read);
      statistics.read(start, true);
      return value;
    }
    statistics.read(start, read != null);
    return loadIfReadThrough(key, read, lifetime);
  }

  /** Continues a read that has found nothing, or an entry that is due. */
  @Nullable V loadIfReadThrough(K key, @Nullable Object due, Lifetime lifetime) {
    if (!context.source().readsThrough()) {
      return due == null ? null : codec.decode(Due.unwrap(due));
    }
    Load<K, V> load = newLoad(key, due, Origin.LOADER, lifetime, 0);
    V value = load(load, context.source()::load);
    if (load.shared && lifetime != Lifetime.DEFAULT) {
      touch(key, lifetime);
    }
    return value;
  }

  @Nullable V computeIfAbsent(
      K key, Lifetime lifetime, Function<? super K, ? extends @Nullable V> function) {
    long start = statistics.start();
    Object read = access(key);
    statistics.read(start, read != null);
    return read != null && !isDue(read)
        ? codec.decode(read)
        : load(newLoad(key, read, Origin.FUNCTION, lifetime, start), function);
  }

  /** Returns the load that follows a miss, or the refresh of an entry that is due. */
  Load<K, V> newLoad(K key, @Nullable Object due, Origin origin, Lifetime lifetime, long start) {
    Load<K, V> load =
        new Load<>(key, origin, due == null ? Purpose.MISS : Purpose.REFRESH, lifetime, start);
    load.tags = context.tags();
    load.old = due == null ? null : Due.unwrap(due);
    return load;
  }

  private @Nullable V load(Load<K, V> load, Function<? super K, ? extends @Nullable V> source) {
    if (load.old == null) {
      loads.load(load, source);
    } else {
      refresh(List.of(load), oneByOne(source));
    }
    return loads.answer(load).await();
  }

  /** Adapts a source of one key. */
  static <K, V> Function<List<K>, Map<K, V>> oneByOne(
      Function<? super K, ? extends @Nullable V> source) {
    return keys -> Collections.singletonMap(keys.get(0), source.apply(keys.get(0)));
  }

  private void refresh(List<Load<K, V>> due, Function<List<K>, ? extends Map<K, V>> source) {
    if (due.isEmpty()) {
      return;
    } else if (context.refreshes().runInBackground(due.get(0).origin)) {
      var unused =
          asyncLoads.refresh(due, asyncLoads.runnerOn(context.workers().refreshers, source));
      return;
    }
    Claims.reserveStack();
    try {
      loads.run(loads.acquire(due, /* waitForFirst= */ false).await(), source);
    } catch (Exception e) {
      // Each load has recorded its failure, and answers with the old value while that lives.
    }
  }

  Map<K, V> getAll(List<K> keys) {
    Source<K, V> source = context.source();
    Origin origin = source.readsThrough() ? Origin.LOADER : null;
    return loadRest(find(keys, origin, Lifetime.DEFAULT).await(), source::loadAll);
  }

  Map<K, V> computeAllIfAbsent(
      List<K> keys, Lifetime lifetime, Function<? super Set<K>, ? extends Map<K, V>> function) {
    return loadRest(
        find(keys, Origin.FUNCTION, lifetime).await(), wanted -> function.apply(setOf(wanted)));
  }

  static <K> Set<K> setOf(List<K> keys) {
    return Collections.unmodifiableSet(new LinkedHashSet<>(keys));
  }

  /** Reads the keys, and prepares loads for the rest unless {@code origin} is null. */
  Reply<Found<K, V>> find(List<K> keys, @Nullable Origin origin, Lifetime lifetime) {
    long start = statistics.start();
    return accessAll(keys).map(reads -> sort(keys, reads, origin, lifetime, start));
  }

  private Found<K, V> sort(
      List<K> keys,
      @Nullable Object[] reads,
      @Nullable Origin origin,
      Lifetime lifetime,
      long start) {
    var found =
        new Found<K, V>(
            new HashMap<>(keys.size() + keys.size() / 3 + 1), new ArrayList<>(), new ArrayList<>());
    int misses = 0;
    for (int i = 0; i < reads.length; i++) {
      Object read = reads[i];
      misses += read == null ? 1 : 0;
      if (read != null && (origin == null || !isDue(read))) {
        found.values().put(keys.get(i), codec.decode(refreshes ? Due.unwrap(read) : read));
      } else if (origin != null) {
        (read == null ? found.missing() : found.due())
            .add(newLoad(keys.get(i), read, origin, lifetime, start));
      }
    }
    statistics.read(start, reads.length - misses, misses);
    return found;
  }

  private Map<K, V> loadRest(Found<K, V> found, Function<List<K>, ? extends Map<K, V>> source) {
    refresh(found.due(), source);
    if (!found.missing().isEmpty()) {
      loads.loadAll(found.missing(), source);
    }
    return collect(found).await();
  }

  /** Adds the answers of ended loads to what was found. */
  Reply<Map<K, V>> collect(Found<K, V> found) {
    if (found.missing().isEmpty() && found.due().isEmpty()) {
      return Reply.of(found.values());
    }
    List<Load<K, V>> ended = new ArrayList<>(found.missing());
    ended.addAll(found.due());
    return Reply.ofEach(
            ended,
            load ->
                loads.answer(load).map(it -> it == null ? null : found.values().put(load.key, it)))
        .map(done -> found.values());
  }

  /** Loads the keys that are absent, or with {@code replace} all of them. */
  void loadAll(List<K> keys, boolean replace) {
    Purpose purpose = replace ? Purpose.RELOAD : Purpose.MISS;
    List<Load<K, V>> wanted = new ArrayList<>(keys.size());
    for (K key : keys) {
      Load<K, V> load = new Load<>(key, Origin.LOADER, purpose, Lifetime.DEFAULT, 0);
      load.tags = context.tags();
      wanted.add(load);
    }
    loads.loadAll(wanted, context.source()::loadAll);
  }
}
