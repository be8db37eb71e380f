package dev.mayfly.examples;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RateLimiterTest extends FakeTime {
  private final RateLimiter limiter = new RateLimiter(manager, 3, ofMinutes(1));

  @Test
  void eachClientGetsExactlyItsLimitEvenFromManyThreads() {
    assertThat(allowed("ada", 1000)).isEqualTo(3);
    assertThat(allowed("bob", 1000)).isEqualTo(3);
  }

  @Test
  void refusedRequestsDoNotKeepTheWindowOpen() {
    assertThat(allowed("ada", 3)).isEqualTo(3);
    advance(ofSeconds(59));
    assertThat(limiter.allow("ada")).isFalse();
    advance(ofSeconds(1));
    assertThat(allowed("ada", 4)).isEqualTo(3);
  }

  @Test
  void retryAfterIsTheRestOfTheWindow() {
    assertThat(limiter.retryAfter("ada")).isZero();
    limiter.allow("ada");
    advance(ofSeconds(45));
    assertThat(limiter.retryAfter("ada")).hasSeconds(15);
  }

  private long allowed(String client, int requests) {
    return IntStream.range(0, requests).parallel().filter(i -> limiter.allow(client)).count();
  }
}
