package dev.mayfly.examples;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SessionStoreTest extends FakeTime {
  private final SessionStore sessions = new SessionStore(manager, ofMinutes(30));

  @Test
  void idleSessionEnds() {
    String session = sessions.logIn("ada");
    advance(ofMinutes(30));
    assertThat(sessions.user(session)).isEmpty();
  }

  @Test
  void eachUseStartsTheIdleTimeAgain() {
    String session = sessions.logIn("ada");
    for (int use = 0; use < 3; use++) {
      advance(ofMinutes(29));
      assertThat(sessions.user(session)).contains("ada");
    }
    advance(ofMinutes(30));
    assertThat(sessions.user(session)).isEmpty();
  }

  @Test
  void loggingOutEndsOnlyThatSession() {
    String phone = sessions.logIn("ada");
    String laptop = sessions.logIn("ada");
    sessions.logOut(phone);
    assertThat(sessions.user(phone)).isEmpty();
    assertThat(sessions.user(laptop)).contains("ada");
  }
}
