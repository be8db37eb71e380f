package dev.mayfly.redis.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

final class RecordsTest {
  private static final byte[] BARE = ".l:42".getBytes(UTF_8);
  private static final byte[] NO_KEY = {};

  @Test
  void sectionsFollowTheFlagInAFixedOrder() {
    byte[] record = Records.withHeader(BARE, 1234, List.of("é", "", "k:"), new byte[] {'x'});

    assertThat(record)
        .asString(UTF_8)
        .isEqualTo(".r000000000001234t00013002é000002k:k\0\0\0\1xl:42");
    assertThat(Records.refreshAtIn(record)).isEqualTo(1234);
    assertThat(Records.tagsIn(record)).containsExactly("é", "", "k:");
    assertThat(Records.keyIn(record)).containsExactly('x');
  }

  @Test
  void newHeaderReplacesTheOldOne() {
    byte[] old = Records.withHeader(BARE, 1234, List.of("a"), NO_KEY);

    assertThat(Records.withHeader(old, 0, List.of("b"), NO_KEY))
        .asString()
        .isEqualTo(".t00004001bl:42");
    assertThat(Records.withHeader(old, 0, List.of(), NO_KEY)).isEqualTo(BARE);
  }

  @Test
  void recordWithoutSectionsHasNoRefreshAndNoTags() {
    assertThat(Records.refreshAtIn(BARE)).isZero();
    assertThat(Records.tagsIn(BARE)).isEmpty();
  }

  @Test
  void tagsThatOverflowTheirLengthsAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Records.withHeader(BARE, 0, List.of("é".repeat(500)), NO_KEY));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Records.withHeader(BARE, 0, Collections.nCopies(25_000, "a"), NO_KEY));
  }
}
