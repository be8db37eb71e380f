package dev.mayfly.internal.cache;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.mayfly.StoreUnavailableException.Outcome;
import dev.mayfly.internal.store.RemoteStore;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoreFailure;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * The writes and removals that an outage kept from a remote store, remembered as invalidations.
 *
 * <p>Each reaches the server before this JVM next uses an entry that it may concern, and for the
 * other instances' sake as soon as the server answers. One is forgotten only once it has succeeded,
 * and only if it was not missed again meanwhile. OutageTest holds it to this.
 */
final class MissedInvalidations<K> {
  // Past either limit, the whole cache is cleared instead.
  private static final int MAX_KEYS = 10_000;
  private static final int MAX_SELECTIONS = 100;

  private static final System.Logger LOGGER = System.getLogger("dev.mayfly");
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  final OfflineTickets<K> offlineTickets;

  private final String cacheName;
  private final RemoteStore<K, ?> store;
  private final Workers workers;

  // Each with a mark of the last time that it was missed.
  @GuardedBy("this")
  private final Map<String, Object> names = new HashMap<>();

  @GuardedBy("this")
  private final Map<Selection, Object> selections = new HashMap<>();

  /** Written under this object's monitor, which a healthy cache's calls thus never take. */
  private volatile boolean empty = true;

  /** One thread sends at a time. A second copy of an invalidation could undo a later write. */
  private final Lock sending = new ReentrantLock();

  /** The last failure to send that opens no breaker, such as a wrong password. */
  private volatile @Nullable StoreFailure refusal;

  private final AtomicBoolean retrying = new AtomicBoolean();
  private final AtomicBoolean explained = new AtomicBoolean();
  private volatile boolean closed;

  MissedInvalidations(String cacheName, RemoteStore<K, ?> store, Workers workers) {
    this.cacheName = cacheName;
    this.store = store;
    this.workers = workers;
    offlineTickets = new OfflineTickets<>(store.codec());
  }

  void add(K key) {
    String name = store.nameAtOnce(key);
    if (name == null) {
      add(Selection.ALL);
      return;
    }
    offlineTickets.overtake(key);
    synchronized (this) {
      names.put(name, new Object());
      added();
    }
  }

  void add(Selection selection) {
    offlineTickets.overtakeAll();
    synchronized (this) {
      selections.put(selection, new Object());
      added();
    }
  }

  @GuardedBy("this")
  private void added() {
    if (selections.containsKey(Selection.ALL)
        || names.size() > MAX_KEYS
        || selections.size() > MAX_SELECTIONS) {
      names.clear();
      selections.clear();
      selections.put(Selection.ALL, new Object());
    }
    empty = false;
    retrySoon();
  }

  boolean isEmpty() {
    return empty;
  }

  /** Whether {@link #sendFor} would have anything to do. */
  boolean mayConcern(List<K> keys) {
    if (empty) {
      return false;
    }
    List<String> wanted = namesOf(keys);
    synchronized (this) {
      return !selections.isEmpty() || !Collections.disjoint(names.keySet(), wanted);
    }
  }

  private List<String> namesOf(List<K> keys) {
    return keys.stream().map(store::nameAtOnce).filter(Objects::nonNull).toList();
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
  void sendFor(List<K> keys) {
    if (mayConcern(keys)) {
      send(namesOf(keys));
    }
  }

  void sendAll() {
    if (!empty) {
      send(allNames());
    }
  }

  /** Sends what the servers that answer will take, and leaves the rest for later. */
  void trySending() {
    try {
      send(allNames().stream().filter(store::isAvailable).toList());
    } catch (CacheException e) {
      // The call that missed the server has reported why.
    }
  }

  private void send(List<String> wanted) {
    StoreFailure earlier = refusal;
    sending.lock();
    try {
      StoreFailure latest = refusal;
      if (latest != null && latest != earlier) {
        // Those who have queued behind a refusal share it, and do not each wait for their own.
        throw latest.with(Outcome.NOT_WRITTEN);
      }
      sendInTurn(wanted);
    } finally {
      sending.unlock();
    }
  }

  private void sendInTurn(List<String> wanted) {
    try {
      allSelections()
          .forEach(
              (selection, mark) -> {
                store.drop(selection, Store.Drop.ENTRIES);
                forget(Map.of(selection, mark), Map.of());
              });
      Map<String, Object> marks = marksOf(wanted);
      store.invalidate(List.copyOf(marks.keySet()));
      forget(Map.of(), marks);
    } catch (StoreFailure e) {
      if (!e.isOutage()) {
        refusal = e;
      }
      // The outcome that counts is that of the call, which has yet to begin.
      throw e.with(Outcome.NOT_WRITTEN);
    }
  }

  private synchronized List<String> allNames() {
    return List.copyOf(names.keySet());
  }

  private synchronized Map<Selection, Object> allSelections() {
    return Map.copyOf(selections);
  }

  private synchronized Map<String, Object> marksOf(List<String> wanted) {
    Map<String, Object> marks = new HashMap<>();
    for (String name : wanted) {
      Object mark = names.get(name);
      if (mark != null) {
        marks.put(name, mark);
      }
    }
    return marks;
  }

  private synchronized void forget(
      Map<Selection, Object> sentSelections, Map<String, Object> sentNames) {
    sentSelections.forEach(selections::remove);
    sentNames.forEach(names::remove);
    empty = names.isEmpty() && selections.isEmpty();
  }

  private void retrySoon() {
    if (!closed && retrying.compareAndSet(false, true)) {
      var unused = workers.schedule(() -> workers.waiters.execute(this::retry), RETRY_NANOS);
    }
  }

  private void retry() {
    try {
      trySending();
    } finally {
      retrying.set(false);
      if (!empty) {
        retrySoon();
      }
    }
  }

  void close() {
    closed = true;
    if (!empty) {
      trySending();
    }
    if (!empty) {
      LOGGER.log(
          System.Logger.Level.WARNING,
          "Cache '%s' closed during an outage, with writes or removals that the server has yet to hear of. It may serve their old values until they expire: clear the cache once the server is back."
              .formatted(cacheName));
    }
  }
}
