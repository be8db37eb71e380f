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
import java.util.List;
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
 * They only hasten matters: every log is also read at each renewal.
 */
final class Subscription<K> implements Watcher, Routine.Task {
  private static final System.Logger LOG = System.getLogger("dev.mayfly");
  private static final long RENEWAL_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long NO_ROOM_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  /** How long closing waits for a server. */
  private static final long FAREWELL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /** How long events are still logged for a JVM that has gone quiet. */
  private static final long TERM_MILLIS = TimeUnit.MINUTES.toMillis(1);

  /** This reader's field in each control hash. */
  private final String id = "reader " + UUID.randomUUID();

  private final StoreContext<K, ?> context;
  private final Keyspace keyspace;
  private final Routine thread;
  private final List<EventLog<K>> logs;
  private final Sweeper sweeper;
  private final Buckets grown = new Buckets();
  private volatile long renewalNanos = System.nanoTime();

  /** Held during a run, since a renewal that outlasted the closing would subscribe again. */
  private final Lock running = new ReentrantLock();

  private volatile boolean closed;

  Subscription(StoreContext<K, ?> context, Routine thread) {
    this.context = context;
    this.thread = thread;
    keyspace = context.keyspace();
    logs = IntStream.range(0, Layout.BUCKETS).mapToObj(b -> new EventLog<>(context, b)).toList();
    sweeper = new Sweeper(keyspace, grown);
  }

  void open() {
    try {
      renew();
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
      renew();
    }
  }

  private void renew() {
    renewalNanos = System.nanoTime() + RENEWAL_NANOS;
    List<@Nullable Object> replies = subscribe();
    boolean lapsed = false;
    for (int bucket = 0; bucket < Layout.BUCKETS; bucket++) {
      List<?> reply = Replies.list(replies.get(bucket));
      if (Replies.number(reply.get(0)) == 0) {
        lapsed |= logs.get(bucket).cursor() != null;
      }
      logs.get(bucket).startAfter(EventId.parse(reply.get(1)), Replies.number(reply.get(2)));
    }
    sweeper.indexOlderEntries(
        replies.stream().map(reply -> Replies.text(Replies.list(reply).get(3))).toList());
    if (lapsed) {
      LOG.log(
          Level.WARNING,
          "The listeners of cache '%s' may have missed events: the server had stopped logging them."
              .formatted(keyspace.cacheName));
    }
    grown.addAll();
    sweeper.moved.addAll();
  }

  private List<@Nullable Object> subscribe() {
    return keyspace.callEachBucket(
        bucket -> {
          String cursor = Objects.toString(logs.get(bucket).cursor(), "");
          return keyspace.onBucket(
              Scripts.SUBSCRIBE, bucket, id, cursor, TERM_MILLIS, sweeper.indexedMark(bucket));
        });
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
    if (System.nanoTime() - renewalNanos >= 0) {
      renew();
    }
    if (!context.observer().hasRoom()) {
      return NO_ROOM_NANOS;
    }
    read();
    long restNanos = Math.min(sweeper.run(), renewalNanos - System.nanoTime());
    return grown.isEmpty() ? restNanos : 0;
  }

  private void read() {
    List<Integer> buckets =
        grown.drain().stream().filter(bucket -> logs.get(bucket).cursor() != null).toList();
    List<@Nullable Object> pages =
        keyspace.client.callAll(buckets.stream().map(b -> logs.get(b).nextPage()).toList());
    for (int i = 0; i < buckets.size(); i++) {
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
    renewalNanos = System.nanoTime();
    thread.wake();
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
