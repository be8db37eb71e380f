package dev.mayfly.internal.cache;

import dev.mayfly.AsyncMayflyCache;
import dev.mayfly.ExpireOption;
import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyStatistics;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.ExpireCondition;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoredEntry;
import dev.mayfly.internal.store.WriteMode;
import dev.mayfly.internal.time.Expiry;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.cache.CacheManager;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.Configuration;
import javax.cache.integration.CacheLoaderException;
import javax.cache.integration.CompletionListener;
import javax.cache.processor.EntryProcessor;
import javax.cache.processor.EntryProcessorResult;
import org.jspecify.annotations.Nullable;

/**
 * The cache that users hold, or a view of it with tags. It checks each call and passes it to {@link
 * Reads}, {@link Writes} or {@link Processors}, where JCache's methods and Redis's commands share
 * their rules.
 */
final class JCache<K, V> implements MayflyCache<K, V> {
  private static final System.Logger LOGGER = System.getLogger("dev.mayfly");

  final CacheLifecycle<K, V> lifecycle;
  final CacheContext<K, V> context;
  final Writes<K, V> writes;

  private final String name;
  private final Arguments<K, V> arguments;
  private final Store<K, V> store;
  private final Codec<K, V> codec;
  private final Reads<K, V> reads;
  private final Processors<K, V> processors;
  private final AsyncLoads<K, V> asyncLoads;

  /** Made on first use. Racy, since its fields are final. */
  private @Nullable AsyncCache<K, V> async;

  /**
   * What a hit does to a deadline, while that is all a hit has to do: the cache is open, counts
   * nothing and asks no policy. Testing one field makes {@code get} a seventh faster.
   */
  private volatile @Nullable Expiry plainAccess;

  JCache(CacheLifecycle<K, V> lifecycle, CacheContext<K, V> context) {
    this.lifecycle = lifecycle;
    this.context = context;
    name = context.name();
    arguments = context.arguments();
    store = context.store();
    codec = store.codec();
    writes = new Writes<>(context, codec::encode);
    Loads<K, V> loads = new Loads<>(context, writes);
    asyncLoads = new AsyncLoads<>(context, loads);
    reads = new Reads<>(context, writes, loads, asyncLoads);
    processors = new Processors<>(context, writes);
  }

  void allowPlainHits(boolean allowed) {
    plainAccess = allowed ? context.lifetimes().onEveryAccess() : null;
  }

  private void requireOpen() {
    lifecycle.requireOpen();
  }

  /** Checks what every single-key call must. */
  K checked(K key) {
    requireOpen();
    return arguments.present(key, "key");
  }

  K checked(K key, Lifetime lifetime) {
    arguments.present(lifetime, "lifetime");
    return checked(key);
  }

  List<K> checkedKeys(Set<? extends K> keys) {
    requireOpen();
    return arguments.keys(keys);
  }

  @Nullable V decode(@Nullable Object stored) {
    return stored == null ? null : codec.decode(stored);
  }

  // Views

  @Override
  public AsyncMayflyCache<K, V> async() {
    AsyncCache<K, V> view = async;
    if (view == null) {
      async = view = new AsyncCache<>(this, context, new AsyncReads<>(context, reads, asyncLoads));
    }
    return view;
  }

  @Override
  public MayflyCache<K, V> tagged(String... tags) {
    requireOpen();
    List<String> all = new ArrayList<>(context.tags());
    Collections.addAll(all, arguments.present(tags, "tag"));
    return new JCache<>(lifecycle, context.withTags(arguments.tags(all)));
  }

  // Reads

  @Override
  public @Nullable V get(K key) {
    Expiry onAccess = plainAccess;
    if (onAccess == null || key == null) {
      return reads.get(checked(key));
    }
    Object stored = store.get(key, onAccess, Store.Read.USE);
    return stored != null && !reads.isDue(stored)
        ? codec.decode(stored)
        : reads.loadIfReadThrough(key, stored, Lifetime.DEFAULT);
  }

  @Override
  public Map<K, V> getAll(Set<? extends K> keys) {
    return reads.getAll(checkedKeys(keys));
  }

  @Override
  public boolean containsKey(K key) {
    return store.get(checked(key), Expiry.KEEP, Store.Read.PEEK) != null;
  }

  @Override
  public @Nullable V getAndExpire(K key, Lifetime lifetime) {
    return reads.getAndExpire(checked(key, lifetime), lifetime);
  }

  @Override
  public @Nullable V computeIfAbsent(
      K key, Lifetime lifetime, Function<? super K, ? extends @Nullable V> source) {
    return reads.computeIfAbsent(
        checked(key, lifetime), lifetime, arguments.present(source, "source"));
  }

  @Override
  public Map<K, V> computeAllIfAbsent(
      Set<? extends K> keys,
      Lifetime lifetime,
      Function<? super Set<K>, ? extends Map<K, V>> source) {
    return reads.computeAllIfAbsent(
        checkedKeys(keys),
        arguments.present(lifetime, "lifetime"),
        arguments.present(source, "source"));
  }

  @Override
  public Stream<K> keys(String glob) {
    requireOpen();
    Iterator<StoredEntry<K>> entries = store.entries(arguments.glob(glob));
    return StreamSupport.stream(Spliterators.spliteratorUnknownSize(entries, 0), false)
        .map(StoredEntry::key);
  }

  @Override
  public void loadAll(
      Set<? extends K> keys, boolean replaceExistingValues, @Nullable CompletionListener listener) {
    List<K> copy = checkedKeys(keys);
    if (context.source().hasLoader()) {
      context.workers().loaders.execute(() -> loadAllNow(copy, replaceExistingValues, listener));
    } else if (listener != null) {
      listener.onCompletion();
    }
  }

  private void loadAllNow(List<K> keys, boolean replace, @Nullable CompletionListener listener) {
    try {
      requireOpen();
      reads.loadAll(keys, replace);
    } catch (Exception | Error e) {
      String message = "Cache '%s' could not finish a loadAll.".formatted(name);
      if (listener == null) {
        LOGGER.log(Level.WARNING, message, e);
      } else {
        listener.onException(
            e instanceof RuntimeException failure ? failure : new CacheLoaderException(message, e));
      }
      return;
    }
    if (listener != null) {
      listener.onCompletion();
    }
  }

  @Override
  public Iterator<Entry<K, V>> iterator() {
    requireOpen();
    return new EntryIterator<>(this, context);
  }

  // Writes

  Reply<@Nullable Object> write(K key, V value, WriteMode mode, Lifetime lifetime) {
    requireOpen();
    arguments.entry(key, value);
    return writes.put(key, value, mode, arguments.present(lifetime, "lifetime"));
  }

  @Override
  public void put(K key, V value) {
    set(key, value, Lifetime.DEFAULT);
  }

  @Override
  public void set(K key, V value, Lifetime lifetime) {
    write(key, value, WriteMode.ALWAYS, lifetime).await();
  }

  @Override
  public @Nullable V getAndPut(K key, V value) {
    return getAndSet(key, value, Lifetime.DEFAULT);
  }

  @Override
  public @Nullable V getAndSet(K key, V value, Lifetime lifetime) {
    return decode(write(key, value, WriteMode.GET_ALWAYS, lifetime).await());
  }

  @Override
  public boolean putIfAbsent(K key, V value) {
    return setIfAbsent(key, value, Lifetime.DEFAULT);
  }

  @Override
  public boolean setIfAbsent(K key, V value, Lifetime lifetime) {
    return write(key, value, WriteMode.IF_ABSENT, lifetime).await() == null;
  }

  @Override
  public boolean setIfPresent(K key, V value, Lifetime lifetime) {
    return write(key, value, WriteMode.IF_PRESENT, lifetime).await() != null;
  }

  @Override
  public boolean replace(K key, V value) {
    return setIfPresent(key, value, Lifetime.DEFAULT);
  }

  @Override
  public boolean replace(K key, V oldValue, V newValue) {
    arguments.entry(checked(key), newValue);
    return writes.compareAndSet(key, arguments.present(oldValue, "value"), newValue);
  }

  @Override
  public @Nullable V getAndReplace(K key, V value) {
    return decode(write(key, value, WriteMode.GET_IF_PRESENT, Lifetime.DEFAULT).await());
  }

  @Override
  public void putAll(Map<? extends K, ? extends V> map) {
    writeAll(map).await();
  }

  Reply<Void> writeAll(Map<? extends K, ? extends V> map) {
    requireOpen();
    List<K> keys = new ArrayList<>(arguments.present(map, "map").size());
    List<V> values = new ArrayList<>(map.size());
    map.forEach(
        (key, value) -> {
          arguments.entry(key, value);
          keys.add(key);
          values.add(value);
        });
    return writes.putAll(keys, values);
  }

  @Override
  public boolean remove(K key) {
    return writes.remove(checked(key), WriteMode.ALWAYS).await() != null;
  }

  Reply<Boolean> delete(K key) {
    return writes.remove(checked(key), WriteMode.ALWAYS).map(Objects::nonNull);
  }

  @Override
  public boolean remove(K key, V oldValue) {
    return writes.compareAndSet(checked(key), arguments.present(oldValue, "value"), null);
  }

  @Override
  public @Nullable V getAndRemove(K key) {
    return decode(writes.remove(checked(key), WriteMode.GET_ALWAYS).await());
  }

  @Override
  public void removeAll(Set<? extends K> keys) {
    writes.removeAll(checkedKeys(keys));
  }

  @Override
  public void removeAll() {
    requireOpen();
    writes.removeEverything(lifecycle.ownClaims());
  }

  @Override
  public void clear() {
    requireOpen();
    store.drop(Selection.ALL, Store.Drop.SILENTLY);
  }

  @Override
  public long invalidateTag(String tag) {
    return invalidate(new Selection.Tag(arguments.tag(tag))).await();
  }

  @Override
  public long invalidateMatching(String glob) {
    return invalidate(arguments.glob(glob)).await();
  }

  Reply<Long> invalidate(Selection selection) {
    requireOpen();
    return Reply.deferred(() -> writes.invalidate(selection));
  }

  // Processors

  @Override
  public <T> @Nullable T invoke(K key, EntryProcessor<K, V, T> processor, Object... args) {
    return processors.invoke(checked(key), arguments.present(processor, "entry processor"), args);
  }

  @Override
  public <T> Map<K, EntryProcessorResult<T>> invokeAll(
      Set<? extends K> keys, EntryProcessor<K, V, T> processor, Object... args) {
    requireOpen();
    arguments.present(processor, "entry processor");
    return processors.forEach(arguments.keys(keys), key -> invoke(key, processor, args));
  }

  @Override
  public long increment(K key, long delta, Lifetime ifCreated) {
    return processors.increment(checked(key), delta, arguments.present(ifCreated, "lifetime"));
  }

  // Deadlines

  @Override
  public boolean expire(K key, Duration ttl, ExpireOption... options) {
    return expireAfter(key, ttl, options).await();
  }

  private Reply<Boolean> expire(K key, Expiry expiry, ExpireOption[] options) {
    return setDeadline(key, expiry, ExpireCondition.of(name, arguments.present(options, "option")));
  }

  Reply<Boolean> expireAfter(K key, Duration ttl, ExpireOption[] options) {
    return expire(key, Expiry.after(arguments.present(ttl, "time to live")).asExplicit(), options);
  }

  @Override
  public boolean expireAt(K key, Instant deadline, ExpireOption... options) {
    return expireOn(key, deadline, options).await();
  }

  Reply<Boolean> expireOn(K key, Instant deadline, ExpireOption[] options) {
    return expire(key, Expiry.at(arguments.present(deadline, "deadline")), options);
  }

  @Override
  public boolean persist(K key) {
    return expireNever(key).await();
  }

  Reply<Boolean> expireNever(K key) {
    return setDeadline(key, (Expiry) Lifetime.FOREVER, ExpireCondition.HAS_DEADLINE);
  }

  private Reply<Boolean> setDeadline(K key, Expiry expiry, ExpireCondition condition) {
    return writes.expire(checked(key), expiry, condition).map(Objects::nonNull);
  }

  @Override
  public long ttl(K key) {
    return toSeconds(pttl(key));
  }

  static long toSeconds(long ttlMillis) {
    return ttlMillis < 0 ? ttlMillis : (ttlMillis + 500) / 1000;
  }

  @Override
  public long pttl(K key) {
    return deadline(key, /* relative= */ true).await();
  }

  @Override
  public long pexpireTime(K key) {
    return deadline(key, /* relative= */ false).await();
  }

  Reply<Long> deadline(K key, boolean relative) {
    return store.deadline(checked(key), relative);
  }

  // The cache itself

  @Override
  public long size() {
    requireOpen();
    return store.size();
  }

  @Override
  public MayflyStatistics statistics() {
    requireOpen();
    if (lifecycle.isRemote()) {
      return context.statistics().snapshot(this::size);
    }
    long size = store.size();
    return context.statistics().snapshot(() -> size);
  }

  @Override
  public void registerCacheEntryListener(CacheEntryListenerConfiguration<K, V> listener) {
    requireOpen();
    context.events().register(arguments.present(listener, "listener configuration"));
  }

  @Override
  public void deregisterCacheEntryListener(CacheEntryListenerConfiguration<K, V> listener) {
    requireOpen();
    context.events().deregister(arguments.present(listener, "listener configuration"));
  }

  @Override
  public <C extends Configuration<K, V>> C getConfiguration(Class<C> type) {
    if (!type.isInstance(lifecycle.configuration)) {
      throw new IllegalArgumentException(
          "The configuration of cache '%s' is not a %s. Ask for CompleteConfiguration or MayflyConfiguration."
              .formatted(name, type.getName()));
    }
    return type.cast(lifecycle.currentConfiguration());
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public CacheManager getCacheManager() {
    return lifecycle.manager;
  }

  @Override
  public <T> T unwrap(Class<T> type) {
    return Arguments.unwrap(this, type);
  }

  @Override
  public boolean isClosed() {
    return lifecycle.isClosed();
  }

  @Override
  public void close() {
    lifecycle.close();
  }

  @Override
  public String toString() {
    return "MayflyCache[" + name + "]";
  }
}
