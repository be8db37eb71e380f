package dev.mayfly.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

final class JCacheAnnotationsTest {
  @RegisterExtension static final RunningLibrary library = new RunningLibrary();

  private final Reviews reviews = library.bean(Reviews.class);

  @Test
  void cacheResultReturnsTheFirstResult() {
    reviews.review("1", () -> "good");

    assertThat(reviews.review("1", () -> "again")).isEqualTo("good");
  }

  @Test
  void exceptionCacheThrowsAgainWithoutCallingTheMethod() {
    failOnce("1", new UncheckedIOException("no review", new IOException("disk")));

    assertThatThrownBy(() -> reviews.review("1", () -> "again"))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessage("no review")
        .hasRootCauseMessage("disk");
  }

  @Test
  void nonCachedExceptionIsForgotten() {
    failOnce("1", new IllegalStateException());

    assertThat(reviews.review("1", () -> "again")).isEqualTo("again");
  }

  @Test
  void cachePutReplacesTheResult() {
    reviews.review("1", () -> "good");

    reviews.publish("1", "better");

    assertThat(reviews.review("1", () -> "again")).isEqualTo("better");
  }

  @Test
  void cacheRemoveDropsOneResult() {
    reviews.publish("1", "good");
    reviews.publish("2", "bad");

    reviews.retract("1");

    assertThat(reviews.review("1", () -> "again")).isEqualTo("again");
    assertThat(reviews.review("2", () -> "again")).isEqualTo("bad");
  }

  @Test
  void cacheRemoveAllDropsEveryResult() {
    reviews.publish("1", "good");
    reviews.publish("2", "bad");

    reviews.retractAll();

    assertThat(reviews.review("1", () -> "again")).isEqualTo("again");
    assertThat(reviews.review("2", () -> "again")).isEqualTo("again");
  }

  private void failOnce(String isbn, RuntimeException failure) {
    assertThatThrownBy(
            () ->
                reviews.review(
                    isbn,
                    () -> {
                      throw failure;
                    }))
        .isSameAs(failure);
  }
}
