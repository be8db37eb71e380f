package dev.mayfly.internal.guard;

/**
 * Recognises the small values that many entries share, such as string literals and the field names
 * in JSON trees. Counting those for each entry would overstate a tree by half.
 *
 * <p>It finds heavy hitters as Misra and Gries do, with one counter to a slot: a value gains when
 * it turns up under another key, and loses when a rival for its slot turns up. It holds no
 * references, and races only lose counts.
 */
final class PopularValues {
  private static final int SLOTS = 1 << 12;
  private static final int POPULAR = 16;
  private static final int MOST = 31;

  /** Each is the value's identity hash (32 bits), its last key's hash (24), and the count (8). */
  private static final long[] COUNTERS = new long[SLOTS];

  private PopularValues() {}

  /** Notes that the entry of {@code key} holds {@code value}, and returns whether many do. */
  static boolean isPopular(Object value, Object key) {
    int identity = System.identityHashCode(value);
    int slot = identity & (SLOTS - 1);
    long counter = COUNTERS[slot];
    int count = (int) counter & 0xFF;
    if ((int) (counter >>> 32) != identity && count > 0) {
      COUNTERS[slot] = counter - 1;
      return false;
    }
    long sighting = (long) identity << 32 | Integer.toUnsignedLong(hashOf(key) << 8);
    if (count < MOST && counter - count != sighting) {
      COUNTERS[slot] = sighting + count + 1;
    }
    return count >= POPULAR;
  }

  private static int hashOf(Object key) {
    boolean ofTheJdk = key instanceof String || key instanceof Long || key instanceof Integer;
    return ofTheJdk ? key.hashCode() : System.identityHashCode(key);
  }
}
