package dev.mayfly.internal.binary;

import org.jspecify.annotations.Nullable;

/**
 * Numbers the objects of one value as they are met, so that a second meeting can refer to the
 * first.
 *
 * <p>Objects go into an identity table with linear probing. Short strings, which are most of a
 * typical value, go into a direct-mapped cache instead: a miss there only costs bytes, and equal
 * strings are found too.
 */
final class Numbering {
  static final int NEW = -1;

  private static final int FIRST_CAPACITY = 16;
  private static final int LONGEST_CACHED_STRING = 64;
  private static final int STRING_SLOTS = 128;

  /** A value with fewer things in it than this does not repay the cache. */
  private static final int CACHE_STRINGS_FROM = 16;

  private static final Object[] NO_OBJECTS = {};
  private static final int[] NO_NUMBERS = {};

  private @Nullable Object[] objects = NO_OBJECTS;
  private int[] numbers = NO_NUMBERS;
  private int size;
  private @Nullable String @Nullable [] strings;
  private int[] stringNumbers = NO_NUMBERS;
  private int next;

  /** Returns the number that was given last. */
  int last() {
    return next - 1;
  }

  /** Gives a number to something that nothing will refer to. */
  void skip() {
    next++;
  }

  /** Returns the object's number, or gives it the next and returns {@link #NEW}. */
  int meet(Object object) {
    if (2 * size >= objects.length) {
      grow();
    }
    int slot = slotOf(object, objects);
    if (objects[slot] != null) {
      return numbers[slot];
    }
    objects[slot] = object;
    numbers[slot] = next++;
    size++;
    return NEW;
  }

  int meetString(String text) {
    if (text.length() > LONGEST_CACHED_STRING) {
      return meet(text);
    } else if (next >= CACHE_STRINGS_FROM) {
      if (strings == null) {
        strings = new String[STRING_SLOTS];
        stringNumbers = new int[STRING_SLOTS];
      }
      int hash = text.hashCode();
      int slot = (hash ^ (hash >>> 7)) & (STRING_SLOTS - 1);
      String cached = strings[slot];
      if (cached != null && cached.hashCode() == hash && cached.equals(text)) {
        return stringNumbers[slot];
      }
      strings[slot] = text;
      stringNumbers[slot] = next;
    }
    next++;
    return NEW;
  }

  @SuppressWarnings("ReferenceEquality")
  private static int slotOf(Object object, @Nullable Object[] table) {
    int mask = table.length - 1;
    int slot = System.identityHashCode(object) & mask;
    while (table[slot] != null && table[slot] != object) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void grow() {
    @Nullable Object[] oldObjects = objects;
    int[] oldNumbers = numbers;
    int factor = size < 4_096 ? 4 : 2;
    objects = new Object[Math.max(FIRST_CAPACITY, factor * oldObjects.length)];
    numbers = new int[objects.length];
    for (int i = 0; i < oldObjects.length; i++) {
      Object object = oldObjects[i];
      if (object != null) {
        int slot = slotOf(object, objects);
        objects[slot] = object;
        numbers[slot] = oldNumbers[i];
      }
    }
  }
}
