package dev.mayfly.redis.store;

import dev.mayfly.redis.client.Replies;
import dev.mayfly.redis.client.Scan;
import dev.mayfly.redis.format.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns deadlines that have passed into EXPIRED events, from each bucket's deadline index. The
 * server's own notifications would be late, lossy and without the value.
 *
 * <p>Every JVM with listeners sweeps, and whichever gets to an entry first logs its one event. All
 * but {@link #moved} and the marks is confined to the thread that reads events.
 */
final class Sweeper {
  private static final int BATCH_SIZE = 64;
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final long LONGEST_MILLIS = TimeUnit.HOURS.toMillis(1);
  private static final List<String> NO_MARKS = Collections.nCopies(Layout.BUCKETS, "");

  /** The buckets whose index has changed. */
  final Buckets moved = new Buckets();

  private final Keyspace keyspace;
  private final Buckets grown;
  private final Runnable onIndexed;
  private final long[] nextLookNanos = new long[Layout.BUCKETS];
  private final AtomicBoolean indexIncomplete = new AtomicBoolean();
  private @Nullable Scan indexing;

  // Each bucket's mark: as last reported, when the present scan began, and when a finished one did.
  private volatile List<String> reported = NO_MARKS;
  private List<String> scanning = NO_MARKS;
  private volatile List<String> indexed = NO_MARKS;

  /**
   * Sweeps a cache, and adds each bucket in which it logs an event to {@code grown}.
   *
   * @param onIndexed runs when there are marks to hand back
   */
  Sweeper(Keyspace keyspace, Buckets grown, Runnable onIndexed) {
    this.onIndexed = onIndexed;
    this.keyspace = keyspace;
    this.grown = grown;
    Arrays.fill(nextLookNanos, System.nanoTime());
  }

  /**
   * Takes some buckets' marks. One says that entries written while nobody listened may be in no
   * index. Every JVM that sees one scans, since any of them could die midway.
   */
  synchronized void indexOlderEntries(Map<Integer, String> marks) {
    List<String> merged = new ArrayList<>(reported);
    marks.forEach((bucket, mark) -> merged.set(bucket, mark.isEmpty() ? merged.get(bucket) : mark));
    if (!merged.equals(reported)) {
      reported = merged;
      indexIncomplete.set(true);
    }
  }

  /** Returns the mark that this JVM's last whole scan has dealt with. */
  String indexedMark(int bucket) {
    return indexed.get(bucket);
  }

  /** Does a little work, and returns the nanoseconds until there is more. */
  long run() {
    long now = System.nanoTime();
    for (int bucket : moved.drain()) {
      // Not at once: under access expiry, every read moves a deadline.
      nextLookNanos[bucket] = now + Math.min(nextLookNanos[bucket] - now, PAUSE_NANOS);
    }
    sweep(IntStream.range(0, Layout.BUCKETS).filter(b -> now - nextLookNanos[b] >= 0).toArray());
    if (indexAPage()) {
      return 0;
    }
    long end = System.nanoTime();
    return Arrays.stream(nextLookNanos).map(next -> next - end).min().orElseThrow();
  }

  private void sweep(int[] buckets) {
    List<@Nullable Object> replies =
        keyspace.client.callAll(
            IntStream.of(buckets)
                .mapToObj(b -> keyspace.onBucket(Scripts.DUE, b, BATCH_SIZE))
                .toList());
    long now = System.nanoTime();
    for (int i = 0; i < buckets.length; i++) {
      List<?> reply = Replies.list(replies.get(i));
      List<String> due = Replies.texts(reply.get(0));
      long millis = Replies.number(reply.get(1));
      long restNanos =
          TimeUnit.MILLISECONDS.toNanos(
              millis < 0 ? LONGEST_MILLIS : Math.min(millis, LONGEST_MILLIS));
      long expired = settle(due);
      if (expired > 0 && due.size() == BATCH_SIZE) {
        restNanos = 0;
      } else if (expired < due.size()) {
        // A leased entry stays due until its holder is done.
        restNanos = Math.min(restNanos, PAUSE_NANOS);
      }
      nextLookNanos[buckets[i]] = now + restNanos;
    }
  }

  /** Returns whether there are more pages. */
  private boolean indexAPage() {
    if (indexIncomplete.get()) {
      indexing = keyspace.scan();
      indexIncomplete.set(false);
      scanning = reported;
    }
    Scan scan = indexing;
    if (scan == null) {
      return false;
    }
    try {
      settle(Keyspace.namesIn(scan.next()));
    } catch (RuntimeException e) {
      indexIncomplete.set(true);
      throw e;
    }
    indexing = scan.hasNext() ? scan : null;
    if (indexing == null) {
      indexed = scanning;
      onIndexed.run();
    }
    return indexing != null;
  }

  /** Returns how many of the entries it found expired. */
  private long settle(List<String> names) {
    List<@Nullable Object> replies = keyspace.callEach(Scripts.SETTLE, names);
    long expired = 0;
    for (int i = 0; i < names.size(); i++) {
      if (Replies.number(replies.get(i)) == 1) {
        grown.add(Layout.bucketOf(names.get(i)));
        expired++;
      }
    }
    return expired;
  }
}
