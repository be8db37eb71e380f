package dev.mayfly.internal.heap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.config.Settings;
import dev.mayfly.internal.store.PendingEvent;
import dev.mayfly.internal.store.WriteMode;
import dev.mayfly.internal.time.Expiry;
import dev.mayfly.testing.FakeClock;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import javax.cache.event.EventType;
import org.junit.jupiter.api.Test;

class SweepTest {
  private final FakeClock clock = new FakeClock();

  @Test
  void sweepThatRunsOutOfMemoryLeavesTheRestToTheNext() {
    Properties properties = clock.properties();
    properties.put("mayfly.hz", "0");
    ClassLoader loader = getClass().getClassLoader();
    var stores =
        new HeapStores(
            Settings.load(URI.create("mayfly:default"), loader, properties, () -> false), loader);
    HeapStore<Integer, Integer> store =
        stores.open(
            "sweep",
            MayflyConfiguration.of(Integer.class, Integer.class),
            new FailsOnce(),
            new Table<>());
    for (int key = 0; key < 100; key++) {
      store.write(key, key, WriteMode.ALWAYS, Expiry.afterMillis(1), Expiry.KEEP, List.of());
    }
    clock.advance(Duration.ofMillis(1));

    assertThatThrownBy(() -> sweep(store)).isInstanceOf(OutOfMemoryError.class);
    sweep(store);

    assertThat(store.size()).isZero();
    store.close();
  }

  private void sweep(HeapStore<?, ?> store) {
    Sweep<?> sweep = store.occupancy.sweep(clock.millis());
    while (sweep.step()) {}
  }

  private static final class FailsOnce extends IdleObserver<Integer> {
    private boolean failed;

    @Override
    public PendingEvent changed(
        EventType type, Integer key, Object identity, int hash, Object oldValue, Object value) {
      if (!failed && type == EventType.EXPIRED) {
        failed = true;
        throw new OutOfMemoryError("no room for an event");
      }
      return PendingEvent.NONE;
    }
  }
}
