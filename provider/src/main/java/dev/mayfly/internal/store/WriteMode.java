package dev.mayfly.internal.store;

/** When a single-key write or removal applies, and what its caller learns of the old entry. */
public enum WriteMode {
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

  public boolean applies(boolean present) {
    return present ? this != IF_ABSENT : this != IF_PRESENT && this != GET_IF_PRESENT;
  }

  /** Whether the caller needs the old value, rather than only whether there was one. */
  public boolean returnsValue() {
    return this == GET_ALWAYS || this == GET_IF_PRESENT;
  }
}
