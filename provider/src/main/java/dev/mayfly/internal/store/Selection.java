package dev.mayfly.internal.store;

/** Which of a cache's entries a call is about. */
public sealed interface Selection permits Selection.All, Selection.Tag, Glob {
  Selection ALL = new All();

  /** Every entry. */
  record All() implements Selection {}

  /** The entries that carry a tag. */
  record Tag(String tag) implements Selection {}
}
