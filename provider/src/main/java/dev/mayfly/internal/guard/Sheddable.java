package dev.mayfly.internal.guard;

import java.util.function.BiPredicate;

/** A store that can give memory back. Its visitors get a key and its stored value. */
public interface Sheddable {
  long size();

  /** Shows entries while the visitor returns true, in an order that is arbitrary but steady. */
  void scan(BiPredicate<Object, Object> visitor);

  /** Removes the entries whose deadline has passed. */
  void reclaimDead();

  /**
   * Evicts entries by chance, and shows each until the visitor returns false.
   *
   * @param share of the entries that is expected to be enough
   */
  void evict(double share, BiPredicate<Object, Object> visitor);
}
