package dev.mayfly.internal.heap;

import dev.mayfly.internal.time.Expiry;
import java.time.InstantSource;

/** One manager's time, in Unix milliseconds, and the rule for when it need not be read. */
final class Clock {
  /** Twice the sampler's longest sleep, so that a late sampler still keeps the horizon ahead. */
  private static final long MARGIN_MILLIS = 2 * Sampler.LONGEST_SLEEP_MILLIS;

  private final InstantSource source;
  private final boolean cached;

  /** A deadline after this has not come. With an exact clock, only "none" is after it. */
  private volatile long horizon = Expiry.LAST_DEADLINE;

  /** The same for the soft times of refreshes. It stays put under a clock that a test may step. */
  private volatile long softHorizon = Expiry.LAST_DEADLINE;

  Clock(InstantSource source, boolean cached) {
    this.source = source;
    this.cached = cached;
  }

  long now() {
    return Math.max(0, source.millis());
  }

  boolean isBefore(long deadline) {
    return deadline > horizon || (deadline > 0 && deadline > source.millis());
  }

  /** Returns a time to compare a deadline with: the real one if it matters, and otherwise zero. */
  long nowToJudge(long deadline) {
    return deadline <= horizon ? now() : 0;
  }

  /** Like {@link #nowToJudge}, for a time that may be noticed late if the sampler is. */
  long nowToJudgeSoftly(long time) {
    return time <= softHorizon ? now() : 0;
  }

  /** Like {@link #nowToJudge}, for judging {@code state} and then applying {@code expiry} to it. */
  long nowFor(long state, Expiry expiry) {
    return expiry.needsClock() ? now() : nowToJudge(NodeState.deadline(state));
  }

  /** Returns the time, and moves a cached clock's horizon. Only the sampler calls it. */
  long tick() {
    long now = now();
    long ahead = Math.min(now + MARGIN_MILLIS, Expiry.LAST_DEADLINE);
    if (cached) {
      horizon = ahead;
    }
    if (source.equals(InstantSource.system())) {
      softHorizon = ahead;
    }
    return now;
  }
}
