package dev.mayfly.internal.guard;

import java.util.function.BiConsumer;

/** A store that can give memory back. */
public interface Sheddable {
  long size();

  /** Shows the keys and stored values of up to {@code limit} entries, chosen by chance. */
  void sample(int limit, BiConsumer<Object, Object> visitor);

  /** Evicts about {@code count} entries. */
  void shed(long count);
}
