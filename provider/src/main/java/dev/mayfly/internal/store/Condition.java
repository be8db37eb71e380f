package dev.mayfly.internal.store;

/** When a single step applies, and what its caller learns of the old entry. */
public sealed interface Condition permits WriteMode, Condition.IfEqual {
  boolean applies(boolean present);

  /** Whether the caller needs the old value, rather than only whether there was one. */
  boolean returnsValue();

  /** A compare-and-set. A step that cannot see at once that it holds is {@link Store#BUSY}. */
  record IfEqual(Object expected) implements Condition {
    @Override
    public boolean applies(boolean present) {
      return present;
    }

    @Override
    public boolean returnsValue() {
      return false;
    }
  }
}
