package dev.mayfly.hibernate;

import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a cache knows about a row, a table or a region that has changed or is changing.
 *
 * @param changed when it was last locked, unlocked or evicted
 * @param locks when each soft lock that is still held was taken
 */
record Tombstone(Moment changed, List<Moment> locks) implements Serializable {
  /** How long a soft lock lasts if its holder dies. Hibernate's own last as long. */
  static final Duration LOCK_TIMEOUT = Duration.ofMinutes(1);

  /** Returns what follows a key's present value when a lock is taken. */
  static Tombstone locking(@Nullable Object present, Moment now) {
    return new Tombstone(now, Stream.concat(locksOf(present, now), Stream.of(now)).toList());
  }

  /** Returns what follows a key's present value after a change, which may release a lock. */
  static Tombstone after(@Nullable Object present, Moment now, @Nullable Moment released) {
    // Locks that were written together are equal, and only one of them goes.
    List<Moment> held = new ArrayList<>(locksOf(present, now).toList());
    held.remove(released);
    return new Tombstone(now, List.copyOf(held));
  }

  private static Stream<Moment> locksOf(@Nullable Object present, Moment now) {
    return present instanceof Tombstone tombstone
        ? tombstone.locks.stream().filter(lock -> !hasLapsed(lock, now))
        : Stream.empty();
  }

  private static boolean hasLapsed(Moment lock, Moment now) {
    return lock.plus(LOCK_TIMEOUT).precedes(now);
  }

  /** Whether a transaction that began at {@code start} sees every change in the database. */
  boolean isSeenBy(Moment start) {
    return changed.precedes(start) && locks.stream().allMatch(lock -> hasLapsed(lock, start));
  }

  /** Whether nobody else has held or changed the key since this lock was taken. */
  boolean isHeldOnlyBy(Moment lock) {
    return changed.equals(lock) && locks.size() == 1;
  }
}
