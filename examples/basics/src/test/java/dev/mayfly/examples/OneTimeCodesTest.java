package dev.mayfly.examples;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class OneTimeCodesTest extends FakeTime {
  private final OneTimeCodes codes = new OneTimeCodes(manager, ofMinutes(1));
  private final String code = codes.issue("ada");

  @Test
  void codeWorksOnceUntilItsLastMillisecond() {
    advance(ofMillis(59_999));
    assertThat(codes.redeem("ada", code)).isTrue();
    assertThat(codes.redeem("ada", code)).isFalse();
  }

  @Test
  void codeIsDeadAtItsDeadline() {
    advance(ofMinutes(1));
    assertThat(codes.redeem("ada", code)).isFalse();
  }

  @Test
  void wrongAttemptUsesTheCodeUp() {
    assertThat(codes.redeem("ada", "wrong")).isFalse();
    assertThat(codes.redeem("ada", code)).isFalse();
  }
}
