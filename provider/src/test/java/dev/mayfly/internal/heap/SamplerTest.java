package dev.mayfly.internal.heap;

import static dev.mayfly.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.copy.Copier;
import dev.mayfly.internal.store.Daemons;
import dev.mayfly.internal.store.Waits;
import dev.mayfly.internal.store.WriteMode;
import dev.mayfly.internal.time.Expiry;
import dev.mayfly.testing.FakeClock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SamplerTest {
  private final ClassLoader loader = getClass().getClassLoader();
  private final FakeClock time = new FakeClock();
  private final Clock clock = new Clock(time, false);
  private final Sampler sampler = new Sampler(clock, 10, new Daemons("sampler", loader));
  private final Thread writer = Thread.currentThread();
  private final HeapStore<Object, Object> store =
      new HeapStore<>(
          "orders",
          MayflyConfiguration.of(Object.class, Object.class),
          new Table<>(),
          new Copier<>("orders", loader),
          new FullForTheSampler(),
          clock,
          sampler,
          new Waits("orders", Duration.ofMinutes(1)));

  @AfterEach
  void close() {
    store.close();
    sampler.close();
  }

  @Test
  void writersHelpWhenAFullBacklogHoldsTheSamplerBack() {
    for (int key = 0; key < 100; key++) {
      store.write(key, "brief", WriteMode.ALWAYS, Expiry.afterMillis(20), Expiry.KEEP, List.of());
    }
    time.advance(Duration.ofMillis(20));
    eventually("the sampler is behind", sampler::isBehind);
    assertThat(store.size()).isEqualTo(100);

    store.write("new", "lasting", WriteMode.ALWAYS, Expiry.NEVER, Expiry.KEEP, List.of());

    assertThat(store.size()).isOne();
  }

  /** A backlog that happens to be full whenever the sampler looks. */
  private final class FullForTheSampler extends IdleObserver<Object> {
    @Override
    public boolean hasRoom() {
      return Thread.currentThread() == writer;
    }
  }
}
