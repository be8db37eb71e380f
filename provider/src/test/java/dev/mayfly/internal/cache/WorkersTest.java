package dev.mayfly.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

final class WorkersTest {
  @Test
  void firstTaskAfterClosingStartsNoThread() {
    var workers = new Workers(getClass().getClassLoader());
    var runner = new AtomicReference<Thread>();
    workers.close();

    workers.loaders.execute(() -> runner.set(Thread.currentThread()));

    assertThat(runner).hasValue(Thread.currentThread());
    assertThatThrownBy(() -> workers.listeners.execute(() -> {}))
        .isInstanceOf(RejectedExecutionException.class);
  }
}
