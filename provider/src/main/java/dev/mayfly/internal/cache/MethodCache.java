package dev.mayfly.internal.cache;

import dev.mayfly.Lifetime;
import dev.mayfly.internal.cache.Load.Origin;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.Due;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoreFailure;
import dev.mayfly.internal.store.Throwables;
import dev.mayfly.internal.store.Ticket.Purpose;
import dev.mayfly.internal.store.WriteMode;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.event.CacheEntryListenerException;
import javax.cache.integration.CacheLoaderException;
import javax.cache.integration.CacheWriterException;
import org.jspecify.annotations.Nullable;

/**
 * A cache as the annotations of Spring and CDI use it. Reach it with {@link #of}. It differs from
 * the public API in three ways.
 *
 * <ul>
 *   <li>A method never fails because of the cache. A key or value that cannot be stored, a full
 *       cache and an outage are logged once and counted, and leave no older value behind. A failure
 *       of the {@code CacheWriter} or on the way to it still throws, as does an outage under an
 *       explicit {@code on-outage = fail}.
 *   <li>A heap cache keeps by reference what it cannot faithfully copy.
 *   <li>A load is split in two, since a framework calls the method between them: see {@link Call}.
 * </ul>
 *
 * <p>Methods that return a future never block. MethodCacheTest covers all this.
 */
public final class MethodCache<K, V> {
  private static final System.Logger LOGGER = System.getLogger("dev.mayfly");
  private static final int MAX_LOGGED = 32;

  final CacheContext<K, V> context;
  final Loads<K, V> loads;
  final AsyncLoads<K, V> asyncLoads;

  private final CacheLifecycle<K, V> lifecycle;
  private final Writes<K, V> writes;
  private final Reads<K, V> reads;
  private final Codec<K, V> codec;
  private final Statistics statistics;

  /** The messages that have been logged. They name types, so each refused class has its own. */
  private final Set<String> logged = ConcurrentHashMap.newKeySet();

  MethodCache(CacheLifecycle<K, V> lifecycle, CacheContext<K, V> context) {
    this.lifecycle = lifecycle;
    this.context = context;
    codec = context.store().codec();
    statistics = context.statistics();
    writes = new Writes<>(context, codec::encodeOrShare);
    loads = new Loads<>(context, writes);
    asyncLoads = new AsyncLoads<>(context, loads);
    reads = new Reads<>(context, writes, loads, asyncLoads);
  }

  /** Returns this view of a cache, or null if it is another provider's. */
  public static <K, V> @Nullable MethodCache<K, V> of(Cache<K, V> cache) {
    return cache instanceof JCache<K, V> own ? own.lifecycle.methodCache() : null;
  }

  /** Returns the tags that a view of a cache gives its entries. */
  public static List<String> tagsOf(Cache<?, ?> cache) {
    return cache instanceof JCache<?, ?> own ? own.context.tags() : List.of();
  }

  /** Whether the store is believed to answer. It never waits. */
  public boolean isAvailable() {
    return lifecycle.isAvailable();
  }

  /**
   * Returns the value if it is at hand and not due for refresh, and counts that as a hit. Otherwise
   * it counts nothing and returns null, and the caller should {@link #begin}. It never waits.
   */
  public @Nullable V getAtOnce(K key) {
    lifecycle.requireOpen();
    try {
      long start = statistics.start();
      Object read = reads.accessAtOnce(key);
      if (read == null || read == Store.BUSY || reads.isDue(read)) {
        return null;
      }
      V value = codec.decode(read);
      statistics.read(start, true);
      return value;
    } catch (CacheException e) {
      return null;
    }
  }

  /** Does {@code Cache.get}. */
  public @Nullable V get(K key) {
    lifecycle.requireOpen();
    try {
      return reads.get(key);
    } catch (CacheException e) {
      tolerate(e);
      return null;
    }
  }

  public CompletableFuture<@Nullable V> getAsync(K key) {
    lifecycle.requireOpen();
    Workers workers = context.workers();
    CompletableFuture<@Nullable V> found =
        context.source().readsThrough()
            ? workers.future(() -> reads.get(key), workers.loaders)
            : start(
                () ->
                    reads
                        .find(List.of(key), null, Lifetime.DEFAULT)
                        .map(it -> it.values().get(key)));
    return found.exceptionally(
        failure -> {
          tolerate(Throwables.causeOf(failure));
          return null;
        });
  }

  /**
   * Looks the key up for a method that is about to be called.
   *
   * @param shared whether concurrent misses wait for one call of the method
   */
  public Call<V> begin(K key, boolean shared) {
    lifecycle.requireOpen();
    long start = statistics.start();
    Load<K, V> load = null;
    try {
      Object read = reads.access(key);
      statistics.read(start, read != null);
      if (read != null && !reads.isDue(read)) {
        return Call.answered(codec.decode(read));
      } else if (context.source().readsThrough()) {
        V loaded = reads.loadIfReadThrough(key, read, Lifetime.DEFAULT);
        if (loaded != null) {
          return Call.answered(loaded);
        }
      }
      load = newLoad(key, read, shared, start);
      if (load.purpose == Purpose.MISS) {
        loads.untilGranted(load);
      } else if (!isInBackground(load)) {
        loads.ask(load, /* wait= */ false).await();
      }
      return callFor(load, /* blocking= */ true).await();
    } catch (CacheException e) {
      return unanswered(load, e);
    }
  }

  /** Does {@link #begin} without blocking. The call gives up its key at {@code claim-timeout}. */
  public CompletableFuture<Call<V>> beginAsync(K key, boolean shared) {
    lifecycle.requireOpen();
    Workers workers = context.workers();
    long start = statistics.start();
    // A loader blocks. Its value, unlike a ticket, can be handed from one thread to another.
    CompletableFuture<@Nullable Object[]> found =
        context.source().readsThrough()
            ? workers.future(() -> new Object[] {loadedForm(key)}, workers.loaders)
            : start(() -> reads.accessAll(List.of(key)));
    return found
        .thenCompose(read -> continueAsync(key, read[0], shared, start))
        .exceptionally(failure -> unanswered(null, Throwables.causeOf(failure)))
        .copy();
  }

  private @Nullable Object loadedForm(K key) {
    V value = reads.get(key);
    return value == null ? null : codec.encodeOrShare(value);
  }

  private CompletableFuture<Call<V>> continueAsync(
      K key, @Nullable Object read, boolean shared, long start) {
    if (!context.source().readsThrough()) {
      statistics.read(start, read != null);
    }
    if (read != null && !reads.isDue(read)) {
      return CompletableFuture.completedFuture(Call.answered(codec.decode(read)));
    }
    Load<K, V> load = newLoad(key, read, shared, start);
    boolean waits = load.purpose == Purpose.MISS;
    CompletableFuture<Void> asked =
        start(() -> isInBackground(load) ? Reply.ofNull() : loads.ask(load, waits));
    return (waits ? asked.thenCompose(done -> asyncLoads.untilGranted(load)) : asked)
        .thenCompose(done -> start(() -> callFor(load, /* blocking= */ false)))
        .exceptionally(failure -> unanswered(load, Throwables.causeOf(failure)));
  }

  private Load<K, V> newLoad(K key, @Nullable Object due, boolean shared, long start) {
    Purpose purpose = due != null ? Purpose.REFRESH : shared ? Purpose.MISS : Purpose.WATCH;
    Load<K, V> load = new Load<>(key, Origin.METHOD, purpose, Lifetime.DEFAULT, start);
    load.old = due == null ? null : Due.unwrap(due);
    return load;
  }

  private boolean isInBackground(Load<K, V> load) {
    return load.old != null && context.refreshes().runInBackground(Origin.METHOD);
  }

  private Reply<Call<V>> callFor(Load<K, V> load, boolean blocking) {
    if (load.ticket != null) {
      return Reply.of(new MethodLoad<>(this, load).start(blocking));
    }
    boolean background = isInBackground(load);
    return loads
        .answer(load)
        .map(
            value ->
                value == null
                    ? Call.uncached()
                    : background ? new MethodLoad<>(this, load).due(value) : Call.answered(value));
  }

  /** Lets the method run without the cache, unless the failure is one that its caller must see. */
  private Call<V> unanswered(@Nullable Load<K, V> load, Throwable failure) {
    if (load != null && load.shared) {
      // The method's own failure, in the call that this one has shared.
      Throwables.rethrow(failure);
    }
    tolerate(failure);
    return Call.uncached();
  }

  /** Stores a value in place of any other, and overtakes the key's running load. */
  public void put(K key, V value, Lifetime lifetime, List<String> tags) {
    write(key, value, lifetime, tags).await();
  }

  public CompletableFuture<?> putAsync(K key, V value, Lifetime lifetime, List<String> tags) {
    return start(() -> write(key, value, lifetime, tags));
  }

  /** An annotation's lifetime is configured, and so has jitter. */
  Lifetime jittered(Lifetime lifetime) {
    return context.lifetimes().jittered(lifetime);
  }

  private Reply<?> write(K key, V value, Lifetime lifetime, List<String> tags) {
    lifecycle.requireOpen();
    Reply<@Nullable Object> written;
    try {
      context.arguments().entry(key, value);
      written =
          writes.put(
              key, value, WriteMode.ALWAYS, jittered(lifetime), context.arguments().tags(tags));
    } catch (CacheException | ClassCastException | IllegalArgumentException e) {
      written = Reply.failed(e);
    }
    return written.recover(
        e -> {
          requireNoWriter(e);
          tolerate(e);
          return remove(key).await();
        });
  }

  /** Removes an entry, and returns whether there was one. */
  public boolean evict(K key) {
    return remove(key).await() != null;
  }

  public CompletableFuture<?> evictAsync(K key) {
    return start(() -> remove(key));
  }

  private Reply<@Nullable Object> remove(K key) {
    lifecycle.requireOpen();
    Reply<@Nullable Object> removed;
    try {
      removed = writes.remove(key, WriteMode.ALWAYS);
    } catch (CacheException e) {
      removed = Reply.failed(e);
    }
    return removed.recover(
        e -> {
          requireNoWriter(e);
          tolerate(e);
          return null;
        });
  }

  /** Drops a cached copy without calling the writer, as after a rollback. */
  public void discard(K key) {
    try {
      writes.discard(key);
    } catch (CacheException e) {
      tolerate(e);
    }
  }

  /** Whether there is an entry, as far as the store can tell. */
  public boolean hasEntries() {
    try {
      return context.store().entries(Selection.ALL).hasNext();
    } catch (CacheException e) {
      return false;
    }
  }

  /** Returns a key that its caller's later changes do not reach. */
  public K copyKey(K key) {
    return codec.copyKey(key);
  }

  /** Does {@code Cache.removeAll()}. */
  public void clear() {
    lifecycle.requireOpen();
    writes.removeEverything(lifecycle.ownClaims());
  }

  /** Drops every cached copy without calling the writer. */
  public void discardAll() {
    lifecycle.requireOpen();
    writes.invalidate(Selection.ALL);
  }

  public void invalidateTag(String tag) {
    lifecycle.requireOpen();
    // No entry can carry a tag that a write would refuse.
    if (Arguments.isTag(tag)) {
      writes.invalidate(new Selection.Tag(tag));
    }
  }

  /** Runs this object's blocking calls on a worker, for a caller that may not block. */
  public CompletableFuture<?> offload(Runnable calls) {
    return start(
        () ->
            Reply.deferred(
                () -> {
                  calls.run();
                  return null;
                }));
  }

  <T> CompletableFuture<T> start(Supplier<Reply<T>> step) {
    try {
      return context.workers().future(step.get()).copy();
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /** A write-through cache is the way to the data, so a write that it drops would be lost. */
  private void requireNoWriter(RuntimeException failure) {
    if (context.source().writesThrough()) {
      throw failure;
    }
  }

  /** Counts and logs a failure of the cache, or throws one that the method's caller must see. */
  public void tolerate(Throwable failure) {
    if (!(failure instanceof CacheException
            || failure instanceof ClassCastException
            || failure instanceof IllegalArgumentException)
        || failure instanceof CacheWriterException
        || failure instanceof CacheLoaderException
        || failure instanceof CacheEntryListenerException
        || failure instanceof StoreFailure) {
      Throwables.rethrow(failure);
    }
    statistics.counts().bypassedCalls.increment();
    if (logged.size() < MAX_LOGGED && logged.add(String.valueOf(failure.getMessage()))) {
      LOGGER.log(
          System.Logger.Level.WARNING,
          "A method ran without cache '%s', which logs each cause once: %s"
              .formatted(context.name(), failure.getMessage()));
    }
  }
}
