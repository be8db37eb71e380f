package dev.mayfly.redis.broadcast;

import dev.mayfly.internal.store.Glob;
import dev.mayfly.internal.store.Selection;

/**
 * Something for the other instances to drop.
 *
 * @param text a key's name, a tag or a pattern
 */
record Invalidation(Kind kind, String text) {
  static final Invalidation ALL = new Invalidation(Kind.ALL, "");
  static final Invalidation CLEAR = new Invalidation(Kind.CLEAR, "");
  static final Invalidation OBJECT_KEYS = new Invalidation(Kind.OBJECT_KEYS, "");

  /** The letters are part of the format. */
  enum Kind {
    KEY('k'),
    TAG('t'),
    PATTERN('p'),
    /** Every key but strings, numbers and the like. It stands for one that has no name. */
    OBJECT_KEYS('o'),
    ALL('a'),
    /** Everything, without events. */
    CLEAR('c');

    final char letter;

    Kind(char letter) {
      this.letter = letter;
    }

    /** A later release may know more kinds, and dropping too much is safe. */
    static Kind of(int letter) {
      for (Kind kind : values()) {
        if (kind.letter == letter) {
          return kind;
        }
      }
      return ALL;
    }
  }

  static Invalidation of(Selection selection) {
    if (selection instanceof Selection.Tag tagged) {
      return new Invalidation(Kind.TAG, tagged.tag());
    }
    return selection instanceof Glob glob ? new Invalidation(Kind.PATTERN, glob.pattern()) : ALL;
  }
}
