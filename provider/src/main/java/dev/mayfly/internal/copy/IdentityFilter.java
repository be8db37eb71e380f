package dev.mayfly.internal.copy;

/**
 * A set of identity hash codes, with linear probing. Like a Bloom filter, it knows every object
 * that it has seen, and very rarely one that it has not.
 */
final class IdentityFilter {
  private static final int[] EMPTY = {};
  private static final int MIN_CAPACITY = 16;

  /** Zero marks a free place. At most half are taken. */
  private int[] table = EMPTY;

  private int size;

  /** Returns false if {@code object} may have been added before. */
  boolean add(Object object) {
    if (2 * size++ >= table.length) {
      int[] old = table;
      table = new int[Math.max(MIN_CAPACITY, 8 * old.length)];
      for (int hash : old) {
        if (hash != 0) {
          insert(hash);
        }
      }
    }
    return insert(System.identityHashCode(object) | Integer.MIN_VALUE);
  }

  private boolean insert(int hash) {
    int mask = table.length - 1;
    int i = hash & mask;
    for (; table[i] != 0; i = (i + 1) & mask) {
      if (table[i] == hash) {
        return false;
      }
    }
    table[i] = hash;
    return true;
  }
}
