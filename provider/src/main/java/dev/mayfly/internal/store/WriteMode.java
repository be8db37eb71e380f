package dev.mayfly.internal.store;

/** When a single-key write or removal applies, and what its caller learns of the old entry. */
public enum WriteMode implements Condition {
  /** {@code put} and {@code remove}. */
  ALWAYS,
  /** {@code getAndPut} and {@code getAndRemove}. */
  GET_ALWAYS,
  /** {@code putIfAbsent}. */
  IF_ABSENT,
  /** {@code replace}. */
  IF_PRESENT,
  /** {@code getAndReplace}. */
  GET_IF_PRESENT;

  @Override
  public boolean applies(boolean present) {
    return present ? this != IF_ABSENT : this != IF_PRESENT && this != GET_IF_PRESENT;
  }

  @Override
  public boolean returnsValue() {
    return this == GET_ALWAYS || this == GET_IF_PRESENT;
  }
}
