package dev.mayfly.internal.heap;

/**
 * What an {@link EvictionPolicy} remembers of evicted keys. In place of S3-FIFO's ghost queue, it
 * has three direct-mapped tables of 16-bit slots where zero is empty and a newcomer overwrites.
 * About six bytes per entry of capacity.
 */
final class Ghosts {
  /** A ghost keeps only this many ticks of its stamp. */
  static final int TICKS = 1 << 7;

  final long capacity;

  /** Slots of fingerprint (6), stamp (7) and frequency (3). */
  private final Slots history;

  // Fingerprints of the keys that each queue lost most recently.
  private final Slots leftWindow;
  private final Slots leftMain;

  Ghosts(long capacity) {
    this.capacity = capacity;
    history = new Slots(Math.max(8, capacity * 11 / 4));
    leftWindow = new Slots(Math.max(4, capacity / 8));
    leftMain = new Slots(Math.max(4, capacity / 8));
  }

  /** Spreads a node's hash over 64 bits: slots come from the top, fingerprints from the bottom. */
  static long mix(int hash) {
    long mixed = (hash ^ (hash >>> 15)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 29)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 32);
  }

  void remember(Node<?> node, boolean fromWindow) {
    long mixed = mix(node.hash);
    int stamp = Usage.stamp(node) % TICKS;
    history.set(mixed, ((int) mixed & 63) << 10 | stamp << 3 | Math.max(1, Usage.frequency(node)));
    (fromWindow ? leftWindow : leftMain).set(mixed, fingerprint(mixed));
  }

  /** Removes and returns a key's ghost, or zero. */
  int recall(long mixed) {
    int ghost = history.get(mixed);
    if (ghost == 0 || ghost >> 10 != (mixed & 63)) {
      return 0;
    }
    history.set(mixed, 0);
    return ghost;
  }

  static int stamp(int ghost) {
    return (ghost >> 3) % TICKS;
  }

  static int frequency(int ghost) {
    return ghost & Usage.MAX_FREQUENCY;
  }

  /** Whether the key only just left one of the queues. Forgets that it did. */
  boolean justLeft(long mixed, boolean window) {
    Slots slots = window ? leftWindow : leftMain;
    boolean found = slots.get(mixed) == fingerprint(mixed);
    if (found) {
      slots.set(mixed, 0);
    }
    return found;
  }

  private static int fingerprint(long mixed) {
    return Math.max(1, (char) mixed);
  }

  /** An array in pages that appear on first use, so that no one call allocates it all. */
  private static final class Slots {
    private static final int PAGE = 1 << 16;

    private final int length;
    private final char[][] pages;

    Slots(long length) {
      this.length = (int) Math.min(length, Integer.MAX_VALUE);
      pages = new char[(this.length - 1) / PAGE + 1][];
    }

    private int index(long mixed) {
      return (int) (((mixed >>> 32) * length) >>> 32);
    }

    int get(long mixed) {
      int index = index(mixed);
      char[] page = pages[index / PAGE];
      return page == null ? 0 : page[index % PAGE];
    }

    void set(long mixed, int value) {
      int index = index(mixed);
      if (pages[index / PAGE] == null) {
        pages[index / PAGE] = new char[Math.min(PAGE, length - index / PAGE * PAGE)];
      }
      pages[index / PAGE][index % PAGE] = (char) value;
    }
  }
}
