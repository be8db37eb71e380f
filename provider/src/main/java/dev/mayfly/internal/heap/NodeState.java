package dev.mayfly.internal.heap;

import dev.mayfly.internal.time.Expiry;

/**
 * Reads and builds the word that holds a node's deadline and says who may change the node. They
 * share a word so that one CAS decides every race between them: a read that slides the deadline
 * against an {@code expire}, the sampler against a renewal.
 *
 * <pre>
 *  63      16 15    8 7       6      5    4         3       2       1       0
 * [ deadline  |version|LOADING|TICKET|GONE|CANCELLED|AWAITED|WRITING|CLAIMED|EXPLICIT]
 * </pre>
 *
 * <p>LinearizabilityTest and LockFreeReadsTest run those races.
 */
final class NodeState {
  /** A caller chose the deadline, so reads do not move it. */
  static final long EXPLICIT = 1;

  /** A thread holds the key, perhaps for long: others park. */
  static final long CLAIMED = 1 << 1;

  /** A thread is changing the value, and runs no user code meanwhile: others spin. */
  static final long WRITING = 1 << 2;

  /** Someone is parked until the claim ends. */
  static final long AWAITED = 1 << 3;

  /** A clearing overtook the claim, whose holder must store nothing. */
  static final long CANCELLED = 1 << 4;

  /** The node has left the table for good. */
  static final long GONE = 1 << 5;

  /** A load has a ticket that no write has voided; see {@link HeapTicket}. */
  static final long TICKET = 1 << 6;

  /** A load is running, overtaken or not, and others may wait for it. */
  static final long LOADING = 1 << 7;

  private static final long VERSION_STEP = 1 << 8;
  private static final int DEADLINE_SHIFT = 16;
  private static final long BELOW_DEADLINE = (1 << DEADLINE_SHIFT) - 1;
  private static final long VERSION = BELOW_DEADLINE & -VERSION_STEP;

  /** No deadline and no flags. */
  static final long FRESH = Expiry.NO_DEADLINE << DEADLINE_SHIFT;

  private NodeState() {}

  /** Whether any of the flags is set. */
  static boolean is(long state, long flags) {
    return (state & flags) != 0;
  }

  static long deadline(long state) {
    return state >>> DEADLINE_SHIFT;
  }

  static long withDeadline(long state, long deadline) {
    return (deadline << DEADLINE_SHIFT) | (state & BELOW_DEADLINE);
  }

  /** Returns the state after a write or command that carries {@code expiry}. */
  static long after(long state, Expiry expiry, long now) {
    if (expiry.keeps()) {
      return state;
    }
    long flags = expiry.explicit() ? state | EXPLICIT : state & ~EXPLICIT;
    return withDeadline(flags, expiry.deadline(deadline(state), now));
  }

  /** Whether {@code expiry}, which comes without a new value, has a say in the deadline. */
  static boolean yieldsTo(long state, Expiry expiry) {
    return !expiry.keeps() && (expiry.explicit() || !is(state, EXPLICIT));
  }

  static long nextVersion(long state) {
    return (state & ~VERSION) | ((state + VERSION_STEP) & VERSION);
  }
}
