package dev.mayfly.internal.store;

/** What a read that counts as a use returns in place of a value that is due for refresh. */
public record Due(Object value) {
  /** Returns the stored form in what a read returned. */
  public static Object unwrap(Object read) {
    return read instanceof Due due ? due.value() : read;
  }
}
