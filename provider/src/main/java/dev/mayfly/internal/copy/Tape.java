package dev.mayfly.internal.copy;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds a graph of any shape by running steps in order. Each step leaves its result in a slot,
 * where later ones find it, so playing needs no recursion and no identity map. An order whose line
 * refers back to it is "allocate Order, Line(#0), ArrayList(#1), fill #0 with (#2)".
 */
final class Tape extends Template {
  private final Template[] steps;
  private final int root;

  Tape(Template[] steps, Slot root) {
    this.steps = steps;
    this.root = root.step;
  }

  @Override
  @Nullable Object create(@Nullable Object[] outer) {
    @Nullable Object[] slots = new Object[steps.length];
    for (int i = 0; i < steps.length; i++) {
      slots[i] = steps[i].create(slots);
    }
    return slots[root];
  }

  /** Gives what an earlier step made. */
  static final class Slot extends Template {
    private static final Slot[] COMMON =
        IntStream.range(0, 256).mapToObj(Slot::new).toArray(Slot[]::new);

    final int step;

    private Slot(int step) {
      this.step = step;
    }

    static Slot of(int step) {
      return step < COMMON.length ? COMMON[step] : new Slot(step);
    }

    @Override
    @Nullable Object create(@Nullable Object[] slots) {
      return slots[step];
    }
  }
}
