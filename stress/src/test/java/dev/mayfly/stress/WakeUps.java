package dev.mayfly.stress;

import dev.mayfly.internal.store.Signals;
import java.util.concurrent.Future;

/** The signals of two keys, the first of which has a waiter already. */
public final class WakeUps {
  private final Signals signals = new Signals();
  private final Future<?> first = signals.listen(1, () -> true);

  public void listen(int key) {
    var unused = signals.listen(key, () -> true);
  }

  public void fire(int key) {
    signals.fire(key, null);
  }

  public boolean firstIsAwake() {
    return first.isDone();
  }
}
