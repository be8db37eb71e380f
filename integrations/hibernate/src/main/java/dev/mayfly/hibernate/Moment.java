package dev.mayfly.hibernate;

import java.io.Serializable;
import java.time.Duration;
import java.util.UUID;

/**
 * A point in time that instances can compare whatever their own clocks say. Two moments of one JVM
 * compare exactly, by its monotonic clock. Others compare by the store's clock, which each JVM
 * knows only roughly. So a change is dated late and the start of a transaction early, and {@code
 * change.precedes(start)} holds only if the change surely came first.
 *
 * @param jvm tells one JVM from another
 * @param tick that JVM's {@link #currentTick}
 * @param storeMillis the store's clock, which on Redis is the server's
 */
record Moment(long jvm, long tick, long storeMillis) implements Serializable {
  private static final long THIS_JVM = UUID.randomUUID().getLeastSignificantBits();
  private static final long ORIGIN = System.nanoTime();

  /** Returns nanoseconds since some point in this JVM's life. */
  static long currentTick() {
    return System.nanoTime() - ORIGIN;
  }

  static Moment here(long tick, long storeMillis) {
    return new Moment(THIS_JVM, tick, storeMillis);
  }

  boolean isLocal() {
    return jvm == THIS_JVM;
  }

  boolean precedes(Moment other) {
    return jvm == other.jvm ? tick < other.tick : storeMillis < other.storeMillis;
  }

  Moment plus(Duration time) {
    return new Moment(jvm, tick + time.toNanos(), storeMillis + time.toMillis());
  }

  /** Returns this moment, moved up on the store's clock to one that is known to precede it. */
  Moment notBefore(Moment earlier) {
    return new Moment(jvm, tick, Math.max(storeMillis, earlier.storeMillis));
  }
}
