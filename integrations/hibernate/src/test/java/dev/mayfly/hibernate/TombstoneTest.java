package dev.mayfly.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

final class TombstoneTest {
  private static final Moment LOCK = new Moment(1, 5_000, 1_000);

  @Test
  void lockOfADeadHolderLapses() {
    Tombstone locked = Tombstone.locking(null, LOCK);

    assertThat(locked.isSeenBy(elsewhere(Duration.ofSeconds(59)))).isFalse();
    assertThat(locked.isSeenBy(elsewhere(Duration.ofSeconds(61)))).isTrue();
    assertThat(Tombstone.after(locked, elsewhere(Duration.ofSeconds(61)), null).locks()).isEmpty();
  }

  @Test
  void changeInTheSameMillisecondElsewhereIsNotSeen() {
    Tombstone changed = Tombstone.after(null, LOCK, null);

    assertThat(changed.isSeenBy(elsewhere(Duration.ZERO))).isFalse();
    assertThat(changed.isSeenBy(elsewhere(Duration.ofMillis(1)))).isTrue();
  }

  @Test
  void neitherOfTwoOverlappingHoldersMayCacheItsState() {
    Moment second = elsewhere(Duration.ofMillis(1));
    Moment later = elsewhere(Duration.ofMillis(2));
    Tombstone one = Tombstone.locking(null, LOCK);
    Tombstone both = Tombstone.locking(one, second);

    assertThat(one.isHeldOnlyBy(LOCK)).isTrue();
    assertThat(both.isHeldOnlyBy(LOCK)).isFalse();
    assertThat(both.isHeldOnlyBy(second)).isFalse();
    assertThat(Tombstone.after(both, later, LOCK).isHeldOnlyBy(second)).isFalse();
    assertThat(Tombstone.after(both, later, second).isHeldOnlyBy(LOCK)).isFalse();
  }

  @Test
  void locksTakenAtOneMomentAreReleasedOneByOne() {
    Tombstone both = Tombstone.locking(Tombstone.locking(null, LOCK), LOCK);

    assertThat(Tombstone.after(both, LOCK, LOCK).locks()).containsExactly(LOCK);
  }

  /** A moment in another JVM, whose ticks mean nothing here. */
  private static Moment elsewhere(Duration afterLock) {
    return new Moment(2, 0, LOCK.storeMillis() + afterLock.toMillis());
  }
}
