package dev.mayfly.hibernate;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyEntry;
import java.time.Duration;
import java.util.UUID;
import javax.cache.processor.MutableEntry;
import org.jspecify.annotations.Nullable;

/**
 * Tells the time on the store's clock. Opening a session must not cost a round trip, so a
 * transaction notes only its tick, which is translated when needed from a recent reading of the
 * store's clock. This is Cristian's algorithm, keeping only the bound that errs early.
 */
final class StoreClock {
  private static final Duration PROBE = Duration.ofHours(1);
  private static final long FRESH_NANOS = SECONDS.toNanos(1);

  /** Two clocks are taken to drift apart by less than one part in this many. */
  private static final int DRIFT = 1000;

  /** A key that nobody else waits for. Nothing is ever stored under it. */
  private final String key = "clock " + UUID.randomUUID();

  private final RegionCache cache;

  /** At this tick, the store's clock showed at least this time. */
  private volatile @Nullable Moment reading;

  StoreClock(RegionCache cache) {
    this.cache = cache;
  }

  /**
   * Dates a change from inside a processor: later than all that happened before the call began. The
   * caller goes on to set the entry's value and lifetime, or to remove it.
   */
  static Moment now(MutableEntry<Object, Object> entry) {
    entry.setValue(true); // Only an entry that exists has a deadline.
    MayflyEntry<?, ?> timed = entry.unwrap(MayflyEntry.class);
    timed.setLifetime(Lifetime.of(PROBE));
    long millis = timed.deadline().orElseThrow().minus(PROBE).toEpochMilli();
    return Moment.here(Moment.currentTick(), millis + 1);
  }

  /** Asks the store for the time, and returns null if it does not answer. */
  @Nullable Moment now() {
    Moment now =
        cache.attempt(
            entries ->
                entries.invoke(
                    key,
                    (entry, unused) -> {
                      Moment moment = now(entry);
                      entry.remove();
                      return moment;
                    }));
    if (now != null) {
      reading = Moment.here(now.tick(), now.storeMillis() - 1);
    }
    return now;
  }

  /** Dates the start of a transaction, no later than it was. Null if the store does not answer. */
  @Nullable Moment at(long tick) {
    Moment last = reading;
    if (last == null || Moment.currentTick() - last.tick() > FRESH_NANOS) {
      last = now() == null ? null : reading;
    }
    return last == null ? null : translate(last, tick);
  }

  /**
   * Whether a moment surely precedes a tick. It asks the store only if an old reading cannot say.
   */
  boolean precedes(Moment moment, long tick) {
    if (moment.isLocal()) {
      return moment.tick() < tick;
    }
    Moment last = reading;
    if (last != null && moment.precedes(translate(last, tick))) {
      return true;
    }
    Moment start = at(tick);
    return start != null && moment.precedes(start);
  }

  private static Moment translate(Moment reading, long tick) {
    long nanos = tick - reading.tick();
    long millis = NANOSECONDS.toMillis(nanos - Math.abs(nanos) / DRIFT) - 1;
    return Moment.here(tick, reading.storeMillis() + millis);
  }
}
