package dev.mayfly.internal.cache;

import dev.mayfly.Lifetime;
import dev.mayfly.internal.store.Lookup;
import dev.mayfly.internal.store.Ticket;
import dev.mayfly.internal.time.Expiry;
import java.util.List;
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
    FUNCTION,
    /**
     * An annotated method, which is a function whose callers may share a result that is not stored.
     */
    METHOD
  }

  final K key;
  final Origin origin;
  final Ticket.Purpose purpose;

  /** From {@link Statistics#start}. */
  final long start;

  // What its entry is to get. A method's are known only from its result.
  Lifetime lifetime;
  List<String> tags = List.of();

  /** For a refresh, the stored form of the value that is due. */
  @Nullable Object old;

  /** For a refresh, the cache's back-off when it began. */
  long backoffMillis;

  /** From {@link Statistics#startLoad}. */
  long grantedAt;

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

  /** Returns the same refresh for a worker, so that this one answers with the old value. */
  Load<K, V> twin(K ownKey) {
    Load<K, V> twin = new Load<>(ownKey, origin, purpose, lifetime, start);
    twin.tags = tags;
    twin.old = old;
    return twin;
  }

  /** A refresh keeps the entry's tags, unless a method works them out from its new result. */
  @Nullable List<String> tagsToStore() {
    return (old != null && (origin != Origin.METHOD || tags.isEmpty())) ? null : tags;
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
}
