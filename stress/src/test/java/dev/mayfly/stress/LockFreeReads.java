package dev.mayfly.stress;

import static dev.mayfly.stress.Subject.PLAIN;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.cache.Caches;
import dev.mayfly.internal.heap.TinyStores;
import java.time.Duration;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.J_Result;
import org.openjdk.jcstress.infra.results.L_Result;

/** The races that jcstress runs on real cores, where compilers and processors reorder memory. */
public final class LockFreeReads {
  private static final String KEY = "key";
  private static final Long OLD = 1L;
  private static final Long NEW = 2L;
  private static final Time EARLY = new Time(10);
  private static final Time LATE = new Time(20);
  private static final Duration SHORT = Duration.ofMillis(5);
  private static final Lifetime DEAD_WHEN_LATE = Lifetime.of(SHORT);
  private static final MayflyConfiguration<Object, Long> SLIDING =
      PLAIN.withExpireAfterAccess(Duration.ofMillis(100));

  private LockFreeReads() {}

  /** One table, seen by a thread that read the clock a moment ago and by one that reads it now. */
  private record Views(MayflyCache<Object, Long> early, MayflyCache<Object, Long> late) {
    static Views holdingOld(MayflyConfiguration<Object, Long> configuration, Lifetime lifetime) {
      TinyStores stores = new TinyStores(EARLY, 2);
      Views views =
          new Views(
              Caches.open(configuration, stores), Caches.open(configuration, stores.at(LATE)));
      views.early.set(KEY, OLD, lifetime);
      return views;
    }
  }

  /** A write that lengthens the deadline. */
  @JCStressTest
  @State
  @Outcome(id = "null", expect = ACCEPTABLE, desc = "The old value is dead.")
  @Outcome(id = "2", expect = ACCEPTABLE, desc = "The new value is alive.")
  @Outcome(expect = FORBIDDEN, desc = "The old value with the new deadline.")
  public static class OldValueNeverGetsNewDeadline {
    private final Views views = Views.holdingOld(PLAIN, DEAD_WHEN_LATE);

    @Actor
    public void writer() {
      views.early.set(KEY, NEW, Lifetime.FOREVER);
    }

    @Actor
    public void reader(L_Result result) {
      result.r1 = views.late.get(KEY);
    }
  }

  /** A write that shortens it. */
  @JCStressTest
  @State
  @Outcome(id = "1", expect = ACCEPTABLE, desc = "The old value is alive.")
  @Outcome(id = "null", expect = ACCEPTABLE, desc = "The new value is dead.")
  @Outcome(expect = FORBIDDEN, desc = "The new value with the old deadline.")
  public static class NewValueNeverGetsOldDeadline {
    private final Views views = Views.holdingOld(PLAIN, Lifetime.FOREVER);

    @Actor
    public void writer() {
      views.early.set(KEY, NEW, DEAD_WHEN_LATE);
    }

    @Actor
    public void reader(L_Result result) {
      result.r1 = views.late.get(KEY);
    }
  }

  /** A read that slides the deadline, against a command that sets it. */
  @JCStressTest
  @State
  @Outcome(id = "25", expect = ACCEPTABLE, desc = "The deadline that expire set.")
  @Outcome(expect = FORBIDDEN, desc = "The read undid the expire.")
  public static class SlideNeverUndoesExpire {
    private final Views views = Views.holdingOld(SLIDING, Lifetime.DEFAULT);

    @Actor
    public void expirer() {
      views.late.expire(KEY, SHORT);
    }

    @Actor
    public void reader() {
      views.late.get(KEY);
    }

    @Arbiter
    public void deadline(J_Result result) {
      result.r1 = views.late.pexpireTime(KEY);
    }
  }
}
