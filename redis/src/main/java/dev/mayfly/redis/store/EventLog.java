package dev.mayfly.redis.store;

import dev.mayfly.StoreUnavailableException.Outcome;
import dev.mayfly.internal.store.Activity;
import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.PendingEvent;
import dev.mayfly.redis.client.Backoff;
import dev.mayfly.redis.client.Replies;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.client.ServerException;
import dev.mayfly.redis.format.Layout.Part;
import io.lettuce.core.protocol.CommandType;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import javax.cache.CacheException;
import javax.cache.event.CacheEntryListenerException;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/**
 * This JVM's place in one bucket's stream of events.
 *
 * <p>All events come from the stream, this JVM's own too, so every JVM hears a key's events in one
 * order. Any thread may read a page, without a lock; the cursor then lets each event through once.
 * A writer reads up to its own events itself, and finds their notices kept for it whoever got there
 * first. Its synchronous listeners thus run on its thread, and it never depends on another's.
 */
final class EventLog<K> {
  private static final System.Logger LOG = System.getLogger("dev.mayfly");
  private static final int PAGE_SIZE = 64;

  private final StoreContext<K, ?> context;
  private final Observer<K> observer;
  private final int bucket;

  /** The last event passed on, or null until the first subscription. Written under this monitor. */
  private volatile @Nullable EventId cursor;

  // Guarded by this monitor.
  private long sequence;
  private final Map<String, PendingEvent> keptByToken = new HashMap<>();

  EventLog(StoreContext<K, ?> context, int bucket) {
    this.context = context;
    this.bucket = bucket;
    observer = context.observer();
  }

  @Nullable EventId cursor() {
    return cursor;
  }

  /** Sets where reading begins, unless it has begun. */
  synchronized void startAfter(EventId latest, long latestSequence) {
    if (cursor == null) {
      cursor = latest;
      sequence = latestSequence;
    }
  }

  Request nextPage() {
    byte[] log = context.keyspace().layout.key(Part.LOG, bucket);
    return Request.command(CommandType.XRANGE, log, "(" + cursor, "+", "COUNT", PAGE_SIZE);
  }

  /**
   * Passes on a page as far as the listeners have room, and returns whether more may be waiting.
   */
  boolean accept(@Nullable Object page) {
    List<LoggedEvent<K>> events =
        Replies.list(page).stream()
            .<LoggedEvent<K>>map(item -> LoggedEvent.parse(item, context.format()))
            .toList();
    // A listener that reads the key must not find a near copy older than its event.
    events.forEach(event -> context.reader().forget(event.name()));
    return !events.stream().allMatch(this::passOn) || events.size() == PAGE_SIZE;
  }

  private synchronized boolean passOn(LoggedEvent<K> event) {
    if (!isUnread(event.id())) {
      return true;
    }
    PendingEvent kept = keptByToken.get(event.origin());
    if (kept == null && !observer.hasRoom()) {
      return false;
    }
    if (event.sequence() > sequence + 1) {
      LOG.log(
          Level.WARNING,
          "The listeners of cache '%s' have missed %d events, which the server no longer had. Make them faster."
              .formatted(context.keyspace().cacheName, event.sequence() - sequence - 1));
    }
    cursor = event.id();
    sequence = event.sequence();
    PendingEvent notice = tell(event);
    if (kept == null) {
      notice.handOff();
    } else {
      keptByToken.put(event.origin(), kept.andThen(notice));
    }
    return true;
  }

  private PendingEvent tell(LoggedEvent<K> event) {
    if (event.type() == EventType.EXPIRED) {
      observer.countExpiration(/* sampled= */ event.origin().isEmpty());
    }
    K key = event.key();
    int hash = event.name().hashCode();
    return key == null
        ? PendingEvent.NONE
        : observer.changed(event.type(), key, event.name(), hash, event.oldValue(), event.value());
  }

  boolean isUnread(EventId id) {
    EventId read = cursor;
    return read != null && id.isAfter(read);
  }

  /** Keeps the notices of a claim's events until {@link #announce}, which must follow. */
  synchronized EventLog<K> expect(String token) {
    keptByToken.put(token, PendingEvent.NONE);
    return this;
  }

  /** Tells the listeners of a claim's events, of which {@code last} is known to be in the log. */
  void announce(String token, @Nullable EventId last, Function<Request, @Nullable Object> server) {
    try {
      if (last != null) {
        readUpTo(last, server);
      }
    } finally {
      collect(token).deliver();
    }
  }

  private synchronized PendingEvent collect(String token) {
    return Objects.requireNonNull(keptByToken.remove(token));
  }

  private void readUpTo(EventId last, Function<Request, @Nullable Object> server) {
    long start = System.nanoTime();
    Backoff backoff = new Backoff();
    try {
      while (isUnread(last) && accept(server.apply(nextPage()))) {
        while (isUnread(last) && !observer.hasRoom()) {
          if (!Activity.isIdle()) {
            return;
          }
          context.waits().patienceLeft(start, "its listeners to hear earlier events");
          backoff.pause();
        }
      }
    } catch (ServerException e) {
      throw e.with(Outcome.WRITTEN);
    } catch (CacheException e) {
      throw new CacheEntryListenerException(
          e.getMessage() + " The write stands, and they will hear of it in turn.", e);
    }
  }
}
