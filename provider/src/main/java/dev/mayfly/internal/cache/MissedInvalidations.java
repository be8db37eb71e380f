package dev.mayfly.internal.cache;

import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoreFailure;
import dev.mayfly.internal.store.Throwables;
import dev.mayfly.internal.store.WriteMode;
import dev.mayfly.internal.time.Expiry;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import javax.cache.CacheException;
import javax.cache.event.CacheEntryListenerException;
import org.jspecify.annotations.Nullable;

/**
 * The writes and removals that an outage kept from a remote store, remembered as invalidations.
 *
 * <p>Each reaches the server before this JVM next uses an entry that it may concern, and for the
 * other instances' sake as soon as the server answers. One is forgotten only once it has succeeded,
 * and only if it was not missed again meanwhile. OutageTest holds it to this.
 */
final class MissedInvalidations<K> {
  /** Past this many, the whole cache is cleared instead. */
  static final int LIMIT = 10_000;

  private static final System.Logger LOGGER = System.getLogger("dev.mayfly");
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  final OfflineTickets<K> offlineTickets;

  private final String cacheName;
  private final Store<K, ?> store;
  private final Claims<K> claims;
  private final Workers workers;

  // Each with a mark of the last time that it was missed.
  private final Map<K, Object> keys = new ConcurrentHashMap<>();
  private final Map<Selection, Object> selections = new ConcurrentHashMap<>();

  /** Held while selections are sent, so that many callers do not each scan the server. */
  private final Lock sending = new ReentrantLock();

  private final AtomicBoolean retrying = new AtomicBoolean();
  private final AtomicBoolean explained = new AtomicBoolean();
  private volatile boolean closed;

  MissedInvalidations(String cacheName, Store<K, ?> store, Events<K, ?> events, Workers workers) {
    this.cacheName = cacheName;
    this.store = store;
    this.workers = workers;
    claims = new Claims<>(store, events.backlog);
    offlineTickets = new OfflineTickets<>(store.codec(), this::add);
  }

  void add(K key) {
    offlineTickets.overtake(key);
    if (isFull()) {
      selections.put(Selection.ALL, new Object());
    } else {
      keys.put(store.codec().copyKey(key), new Object());
    }
    retrySoon();
  }

  void add(Selection selection) {
    offlineTickets.overtakeAll();
    selections.put(isFull() ? Selection.ALL : selection, new Object());
    retrySoon();
  }

  private boolean isFull() {
    return selections.containsKey(Selection.ALL) || keys.size() + selections.size() >= LIMIT;
  }

  boolean isEmpty() {
    return keys.isEmpty() && selections.isEmpty();
  }

  boolean mayConcern(K key) {
    return !selections.isEmpty() || keys.containsKey(key);
  }

  /**
   * Logs once why calls go on without the server, unless it is an outage, which is logged anyway.
   */
  void explain(StoreFailure failure) {
    if (!failure.isOutage() && !explained.getAndSet(true)) {
      LOGGER.log(
          System.Logger.Level.WARNING,
          failure.getMessage() + " Cached methods run without the cache. This is logged once.");
    }
  }

  /** Sends what may concern these keys. A primary that is down thus holds up only its own. */
  void sendFor(Collection<K> wanted) {
    sendSelections();
    wanted.forEach(this::send);
  }

  void sendAll() {
    sendSelections();
    Throwables.rethrow(Throwables.firstOf(List.copyOf(keys.keySet()), this::send));
  }

  private void send(K key) {
    Object mark = keys.get(key);
    if (mark == null) {
      return;
    }
    try {
      Reply<@Nullable Object> step =
          store.write(key, null, WriteMode.ALWAYS, Expiry.KEEP, Expiry.KEEP, List.of());
      if (step.await() == Store.BUSY) {
        try (Claim<K> claim = claims.one(key)) {
          claim.remove();
          // Before the listeners run, who may use the key.
          claim.release();
          keys.remove(key, mark);
        }
      }
    } catch (CacheEntryListenerException e) {
      LOGGER.log(System.Logger.Level.WARNING, e.getMessage(), e);
    }
    keys.remove(key, mark);
  }

  private void sendSelections() {
    if (selections.isEmpty()) {
      return;
    }
    sending.lock();
    try {
      Map<K, Object> coveredKeys =
          selections.containsKey(Selection.ALL) ? new HashMap<>(keys) : Map.of();
      for (var missed : Map.copyOf(selections).entrySet()) {
        // Listeners hear of it as of another instance's call, since this one has long returned.
        store.drop(missed.getKey(), Store.Drop.ENTRIES);
        selections.remove(missed.getKey(), missed.getValue());
      }
      coveredKeys.forEach(keys::remove);
    } finally {
      sending.unlock();
    }
  }

  private void retrySoon() {
    if (!closed && retrying.compareAndSet(false, true)) {
      var unused = workers.schedule(() -> workers.waiters.execute(this::retry), RETRY_NANOS);
    }
  }

  private void retry() {
    try {
      sendAll();
    } catch (CacheException e) {
      // The connection logs the outage.
    } finally {
      retrying.set(false);
      if (!isEmpty()) {
        retrySoon();
      }
    }
  }

  void close() {
    closed = true;
    try {
      sendAll();
    } catch (CacheException e) {
      LOGGER.log(
          System.Logger.Level.WARNING,
          "Cache '%s' closed during an outage, with writes or removals that the server has yet to hear of. It may serve their old values until they expire: clear the cache once the server is back."
              .formatted(cacheName));
    }
  }
}
