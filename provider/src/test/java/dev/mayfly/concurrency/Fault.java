package dev.mayfly.concurrency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** What a callback may throw. */
enum Fault {
  UNCHECKED,
  /** As code in other JVM languages does. */
  CHECKED,
  ERROR;

  private static final String MESSAGE = "staged fault";

  static Stream<Arguments> onEachWrite() {
    return onEach(Write.values());
  }

  static Stream<Arguments> onEachLoad() {
    return onEach(Load.values());
  }

  private static Stream<Arguments> onEach(Object[] calls) {
    return Arrays.stream(calls)
        .flatMap(call -> Arrays.stream(values()).map(fault -> Arguments.of(call, fault)));
  }

  void raise() {
    Fault.<RuntimeException>sneak(
        switch (this) {
          case UNCHECKED -> new IllegalStateException(MESSAGE);
          case CHECKED -> new IOException(MESSAGE);
          case ERROR -> new LinkageError(MESSAGE);
        });
  }

  @SuppressWarnings("unchecked") // Erasure is what hides a checked exception.
  private static <T extends Throwable> void sneak(Throwable fault) throws T {
    throw (T) fault;
  }

  /** Asserts that the call ends with a staged fault, wrapped or not. */
  static void assertReaches(Runnable call) {
    assertThat(catchThrowable(call::run)).hasStackTraceContaining(MESSAGE);
  }
}
