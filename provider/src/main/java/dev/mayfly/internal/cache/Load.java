package dev.mayfly.internal.cache;

import dev.mayfly.Lifetime;
import dev.mayfly.internal.store.Lookup;
import dev.mayfly.internal.store.Ticket;
import dev.mayfly.internal.time.Expiry;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One caller's way to one key's value, from asking for a ticket to its answer. {@link Loads} drives
 * it, on one thread at a time. Once ended it is also the outcome that other callers have waited
 * for, who only read it.
 */
final class Load<K, V> {
  /** Where a value comes from, which decides the JCache rules that it follows. */
  enum Origin {
    /** Calls no writer and counts as no put. A full cache returns the value without storing it. */
    LOADER,
    /** A caller's function, whose result is stored as by {@code putIfAbsent}. */
    FUNCTION
  }

  final K key;
  final Origin origin;
  final Ticket.Purpose purpose;
  final Lifetime lifetime;

  /** From {@link Statistics#start}. */
  final long start;

  /** Set from the grant until the end. */
  @Nullable Ticket<K> ticket;

  /** Another's load that this one is to wait for. */
  Lookup.@Nullable Loading<K> running;

  /** Whether it has waited for a load that gave no value. Its waiters then share just one more. */
  boolean disappointed;

  // What the source gave.
  @Nullable V value;
  @Nullable Object stored;
  Expiry chosen = Expiry.KEEP;
  @Nullable Throwable failure;

  /** Whether a write came first, so that the value was not stored. */
  boolean overtaken;

  /** Whether the value is another load's, or was found in the cache. */
  boolean shared;

  boolean answered;

  Load(K key, Origin origin, Ticket.Purpose purpose, Lifetime lifetime, long start) {
    this.key = key;
    this.origin = origin;
    this.purpose = purpose;
    this.lifetime = lifetime;
    this.start = start;
  }

  Ticket<K> ticket() {
    return Objects.requireNonNull(ticket);
  }

  /** Releases the ticket, if it still has one, and so answers those who wait for it. */
  void end() {
    Ticket<K> held = ticket;
    if (held != null) {
      ticket = null;
      answered = true;
      held.exit();
      held.release(this);
    }
  }

  /** Ends it with a failure, unless it has ended or never began. */
  void fail(Throwable cause) {
    if (ticket != null) {
      failure = cause;
      end();
    }
  }
}
