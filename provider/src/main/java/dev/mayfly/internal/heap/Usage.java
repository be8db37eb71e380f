package dev.mayfly.internal.heap;

/**
 * The 16 bits in which a node remembers its hits, and the coarse time that they refer to. A hit
 * changes them once per tick at most, so a popular node's cache line stays shared between cores.
 *
 * <pre>
 * [ stamp: the tick of the last hit (11) | frequency (3) | lives (2) ]
 * </pre>
 */
sealed class Usage permits HitCounter {
  static final int TICKS = 1 << 11;
  static final int MAX_FREQUENCY = 7;
  static final int MAX_LIVES = 3;

  // The policy writes its other fields all the time, and a collector may move them next to these.
  @SuppressWarnings({"unused", "MultiVariableDeclaration"})
  private long before0, before1, before2, before3, before4;

  /** Written under the policy's lock, and read without one. A long, to stay amid the padding. */
  private long tick;

  @SuppressWarnings({"unused", "MultiVariableDeclaration"})
  private long after0, after1, after2, after3, after4, after5, after6;

  int tick() {
    return (int) tick;
  }

  void advance() {
    tick = (tick + 1) % TICKS;
  }

  void record(Node<?> node) {
    int now = tick();
    if (stamp(node) != now) {
      set(
          node,
          now,
          Math.min(frequency(node) + 1, MAX_FREQUENCY),
          Math.min(lives(node) + 1, MAX_LIVES));
    }
  }

  static void set(Node<?> node, int stamp, int frequency, int lives) {
    node.usage = (short) (stamp << 5 | frequency << 2 | lives);
  }

  static void setLives(Node<?> node, int lives) {
    node.usage = (short) ((node.usage & ~MAX_LIVES) | lives);
  }

  static int stamp(Node<?> node) {
    return (node.usage >> 5) & (TICKS - 1);
  }

  static int frequency(Node<?> node) {
    return (node.usage >> 2) & MAX_FREQUENCY;
  }

  static int lives(Node<?> node) {
    return node.usage & MAX_LIVES;
  }
}
