package dev.mayfly.redis.store;

import dev.mayfly.redis.client.Replies;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.client.Routine;
import dev.mayfly.redis.client.ServerException;
import dev.mayfly.redis.client.Watcher;
import dev.mayfly.redis.format.Layout;
import dev.mayfly.redis.format.Layout.Part;
import io.lettuce.core.protocol.CommandType;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Has the servers log a cache's events while this JVM has listeners, and reads them.
 *
 * <p>A cluster cannot block on streams in many slots, so invalidations say which log has grown.
 * They only hasten matters: a log is also checked when its bucket is renewed. That happens often
 * while it has events or invalidations may be missed. Otherwise the buckets take turns, so that an
 * idle listener costs the server little. CostsTest holds it to that.
 */
final class Subscription<K> implements Watcher, Routine.Task {
  private static final System.Logger LOG = System.getLogger("dev.mayfly");
  private static final long RENEWAL_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long IDLE_TURN_NANOS = TimeUnit.SECONDS.toNanos(3);
  private static final long NO_ROOM_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  /** How long closing waits for a server. */
  private static final long FAREWELL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** How long events are logged after a renewal: a round of idle turns, and over a minute more. */
  private static final long TERM_MILLIS = TimeUnit.MINUTES.toMillis(3);

  /**
   * A bucket that is found this close to its end, as 0.1.0 leaves it, does not wait for its turn.
   */
  private static final long SHORT_TERM_MILLIS = TimeUnit.MINUTES.toMillis(1);

  /** This reader's field in each control hash. */
  private final String id = "reader " + UUID.randomUUID();

  private final StoreContext<K, ?> context;
  private final Keyspace keyspace;
  private final Routine thread;
  private final List<EventLog<K>> logs;
  private final Sweeper sweeper;
  private final Buckets grown = new Buckets();

  /** The buckets for the next renewal. */
  private final Buckets active = new Buckets();

  private volatile long renewalNanos = System.nanoTime();
  private volatile long trustedUntilNanos = System.nanoTime();

  // Confined to the thread.
  private long turnNanos = System.nanoTime() + IDLE_TURN_NANOS;
  private int turn;

  /** Held during a run, since a renewal that outlasted the closing would subscribe again. */
  private final Lock running = new ReentrantLock();

  private volatile boolean closed;

  Subscription(StoreContext<K, ?> context, Routine thread) {
    this.context = context;
    this.thread = thread;
    keyspace = context.keyspace();
    logs = IntStream.range(0, Layout.BUCKETS).mapToObj(b -> new EventLog<>(context, b)).toList();
    sweeper = new Sweeper(keyspace, grown, this::changedAll);
  }

  void open() {
    try {
      renewAll();
    } catch (ServerException e) {
      LOG.log(Level.WARNING, e.getMessage() + " Its listeners will start once the server serves.");
    }
    keyspace.invalidations.add(this);
    thread.add(this);
    thread.start();
  }

  EventLog<K> logOf(String name) {
    return logs.get(Layout.bucketOf(name));
  }

  /** Makes sure that this JVM will hear a change to an entry, as a restarted server would not. */
  void ensureHeard(String name, boolean serverLogs) {
    if (!serverLogs || logOf(name).cursor() == null) {
      renewAll();
    }
  }

  private void renewAll() {
    renew(IntStream.range(0, Layout.BUCKETS).boxed().toList());
  }

  private void renew(List<Integer> buckets) {
    List<@Nullable Object> replies;
    try {
      replies = keyspace.client.callAll(buckets.stream().map(this::subscription).toList());
    } catch (ServerException e) {
      buckets.forEach(active::add);
      throw e;
    }
    boolean lapsed = false;
    Map<Integer, String> marks = new HashMap<>();
    for (int i = 0; i < buckets.size(); i++) {
      int bucket = buckets.get(i);
      List<?> reply = Replies.list(replies.get(i));
      long leftMillis = Replies.number(reply.get(0));
      EventId latest = EventId.parse(reply.get(1));
      lapsed |= leftMillis == 0 && logs.get(bucket).cursor() != null;
      logs.get(bucket).startAfter(latest, Replies.number(reply.get(2)));
      marks.put(bucket, Replies.text(reply.get(3)));
      if (logs.get(bucket).isUnread(latest)) {
        grown.add(bucket);
      }
      if (leftMillis <= SHORT_TERM_MILLIS) {
        active.add(bucket);
      }
      sweeper.moved.add(bucket);
    }
    sweeper.indexOlderEntries(marks);
    if (lapsed) {
      LOG.log(
          Level.WARNING,
          "The listeners of cache '%s' may have missed events: the server had stopped logging them."
              .formatted(keyspace.cacheName));
    }
  }

  private Request subscription(int bucket) {
    String cursor = Objects.toString(logs.get(bucket).cursor(), "");
    return keyspace.onBucket(
        Scripts.SUBSCRIBE, bucket, id, cursor, TERM_MILLIS, sweeper.indexedMark(bucket));
  }

  private void renewWhatIsDue() {
    long now = System.nanoTime();
    if (now - turnNanos >= 0) {
      // After a pause, the turns that were missed would come too late.
      if (now - turnNanos > IDLE_TURN_NANOS) {
        active.addAll();
      }
      turnNanos = now + IDLE_TURN_NANOS;
      turn = (turn + 1) % Layout.BUCKETS;
      renew(List.of(turn));
    }
    if (now - renewalNanos >= 0) {
      renewalNanos = now + RENEWAL_NANOS;
      if (now - trustedUntilNanos >= 0) {
        active.addAll();
      }
      renew(active.drain());
    }
  }

  @Override
  public long run() {
    running.lock();
    try {
      return closed ? Long.MAX_VALUE : catchUp();
    } finally {
      running.unlock();
    }
  }

  private long catchUp() {
    renewWhatIsDue();
    if (!context.observer().hasRoom()) {
      return NO_ROOM_NANOS;
    }
    read();
    long restNanos = sweeper.run();
    long now = System.nanoTime();
    restNanos = Math.min(restNanos, Math.min(renewalNanos - now, turnNanos - now));
    return grown.isEmpty() ? restNanos : 0;
  }

  private void read() {
    List<Integer> buckets =
        grown.drain().stream().filter(bucket -> logs.get(bucket).cursor() != null).toList();
    List<@Nullable Object> pages;
    try {
      pages = keyspace.client.callAll(buckets.stream().map(b -> logs.get(b).nextPage()).toList());
    } catch (ServerException e) {
      buckets.forEach(grown::add);
      throw e;
    }
    for (int i = 0; i < buckets.size(); i++) {
      if (!Replies.list(pages.get(i)).isEmpty()) {
        // So that the server trims what has been read.
        active.add(buckets.get(i));
      }
      if (logs.get(buckets.get(i)).accept(pages.get(i))) {
        grown.add(buckets.get(i));
      }
    }
  }

  @Override
  public List<String> prefixes() {
    return List.of(keyspace.layout.prefix(Part.LOG), keyspace.layout.prefix(Part.DUE));
  }

  @Override
  public void changed(String key) {
    boolean isLog = key.startsWith(keyspace.layout.prefix(Part.LOG));
    (isLog ? grown : sweeper.moved).add(Layout.bucketIn(key));
    thread.wake();
  }

  @Override
  public void changedAll() {
    active.addAll();
    renewalNanos = System.nanoTime();
    thread.wake();
  }

  @Override
  public void trustUntil(long nanos) {
    trustedUntilNanos = nanos;
  }

  void close() {
    long deadlineNanos = System.nanoTime() + FAREWELL_NANOS;
    closed = true;
    keyspace.invalidations.remove(this);
    thread.remove(this);
    awaitEndOfRun();
    List<Request> farewells =
        IntStream.range(0, Layout.BUCKETS)
            .mapToObj(
                b -> Request.command(CommandType.HDEL, keyspace.layout.key(Part.CONTROL, b), id))
            .toList();
    try {
      keyspace.client.within(Math.max(0, deadlineNanos - System.nanoTime())).callAll(farewells);
    } catch (ServerException e) {
      LOG.log(Level.DEBUG, "The server will keep events for a closed listener a while longer.", e);
    }
  }

  private void awaitEndOfRun() {
    try {
      if (running.tryLock(FAREWELL_NANOS, TimeUnit.NANOSECONDS)) {
        running.unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
