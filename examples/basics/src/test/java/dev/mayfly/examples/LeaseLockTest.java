package dev.mayfly.examples;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import org.junit.jupiter.api.Test;

class LeaseLockTest extends FakeTime {
  private final LeaseLock locks = new LeaseLock(manager, ofSeconds(10));
  private final UUID token = locks.tryAcquire("report").orElseThrow();

  @Test
  void lockIsTakenUntilItsOwnerReleasesIt() {
    assertThat(locks.tryAcquire("report")).isEmpty();
    assertThat(locks.release("report", token)).isTrue();
    assertThat(locks.tryAcquire("report")).isPresent();
  }

  @Test
  void renewalStartsTheLeaseAgain() {
    advance(ofSeconds(9));
    assertThat(locks.renew("report", token)).isTrue();
    advance(ofSeconds(9));
    assertThat(locks.tryAcquire("report")).isEmpty();
    advance(ofSeconds(1));
    assertThat(locks.tryAcquire("report")).isPresent();
  }

  @Test
  void formerOwnerCanNeitherRenewNorReleaseItsSuccessorsLock() {
    advance(ofSeconds(10));
    assertThat(locks.renew("report", token)).isFalse();
    assertThat(locks.tryAcquire("report")).isPresent();

    advance(ofSeconds(9));
    assertThat(locks.renew("report", token)).isFalse();
    assertThat(locks.release("report", token)).isFalse();
    assertThat(locks.tryAcquire("report")).isEmpty();
    advance(ofSeconds(1));
    assertThat(locks.tryAcquire("report")).isPresent();
  }
}
