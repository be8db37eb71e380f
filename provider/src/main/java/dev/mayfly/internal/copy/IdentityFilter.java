package dev.mayfly.internal.copy;

import org.jspecify.annotations.Nullable;

/**
 * Remembers objects by identity. Like a Bloom filter, it knows every object that it has seen, and
 * very rarely one that it has not.
 */
final class IdentityFilter {
  /*
   * An object's first identity hash is a call into the JVM that costs more than copying it, so a few
   * objects are searched one by one. More go into a table of hash codes, with linear probing.
   */

  static final int FEW = 12;

  private final Object[] few = new Object[FEW];
  private final int expectedSize;
  private int size;

  /** Zero marks a free place. At most half are taken. */
  private int @Nullable [] table;

  IdentityFilter(int expectedSize) {
    this.expectedSize = expectedSize;
  }

  int size() {
    return size;
  }

  /** Returns false if {@code object} may have been added before. */
  boolean add(Object object) {
    int[] hashes = table;
    if (hashes == null && size < FEW) {
      for (int i = 0; i < size; i++) {
        if (few[i] == object) {
          return false;
        }
      }
      few[size++] = object;
      return true;
    }
    if (hashes == null || 2 * size == hashes.length) {
      hashes = grow();
    }
    size++;
    return insert(hashes, hash(object));
  }

  private int[] grow() {
    var grown = new int[4 * Integer.highestOneBit(Math.max(2 * size, expectedSize))];
    if (table == null) {
      for (Object object : few) {
        insert(grown, hash(object));
      }
    } else {
      for (int hash : table) {
        if (hash != 0) {
          insert(grown, hash);
        }
      }
    }
    table = grown;
    return grown;
  }

  private static int hash(Object object) {
    return System.identityHashCode(object) | Integer.MIN_VALUE;
  }

  private static boolean insert(int[] hashes, int hash) {
    int mask = hashes.length - 1;
    int i = hash & mask;
    for (; hashes[i] != 0; i = (i + 1) & mask) {
      if (hashes[i] == hash) {
        return false;
      }
    }
    hashes[i] = hash;
    return true;
  }
}
