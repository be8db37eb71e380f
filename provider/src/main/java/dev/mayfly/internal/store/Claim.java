package dev.mayfly.internal.store;

import dev.mayfly.CacheFullException;
import dev.mayfly.internal.time.Expiry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One thread's sole right to change one key, under which it may run user code. An entry that was
 * alive when claimed stays so for the holder, whatever the clock does.
 *
 * <p>A store's subclass queues each change's event with its {@link Observer} as it makes the
 * change. CallbackFaultTest shows that no failure leaks a claim.
 */
public abstract class Claim<K> extends Hold implements AutoCloseable {
  private final Waits waits;
  private final K key;
  private final Object identity;

  /**
   * Records that the current thread holds {@code key}.
   *
   * @param identity what other threads pass to the store's {@code waits} to queue for this key
   */
  protected Claim(Waits waits, K key, Object identity) {
    this.waits = waits;
    this.key = key;
    this.identity = identity;
    enter();
  }

  /** Returns the claims that the current thread holds on a store. */
  @SuppressWarnings("unchecked") // A claim has its store's key type.
  public static <K> List<Claim<K>> heldOn(Store<K, ?> store) {
    List<Claim<K>> claims = new ArrayList<>();
    for (Hold hold : Hold.all()) {
      if (hold instanceof Claim<?> claim && claim.store() == store) {
        claims.add((Claim<K>) claim);
      }
    }
    return claims;
  }

  @Override
  final Object pin() {
    return waits.pin(identity);
  }

  @Override
  final void unpin(Object queue) {
    waits.unpin(queue);
  }

  protected abstract Store<K, ?> store();

  /** Returns the key as the caller passed it. */
  public final K key() {
    return key;
  }

  /** Returns the stored form of the value, or null if the key is absent. */
  public abstract @Nullable Object value();

  /** Returns the deadline that the entry would have after {@code expiry}, were it applied now. */
  public abstract long deadlineAfter(Expiry expiry);

  /**
   * Makes sure that {@link #set} has room for a value of this weight.
   *
   * @throws CacheFullException if the cache is full and may not evict
   */
  public void reserve(int weight) {}

  /**
   * Creates or updates the entry, after {@link #reserve}. An update whose deadline has passed is
   * made and then expires.
   *
   * @param tags null to keep the entry's
   * @return false if a new entry was not stored, being dead already or overtaken
   */
  public abstract boolean set(Object value, int weight, Expiry expiry, @Nullable List<String> tags);

  /**
   * Lets a store that sends its changes at the release give a failure to {@code handler}, and throw
   * it only if that returns false.
   */
  public void tolerate(Predicate<StoreFailure> handler) {}

  /** Moves a present entry's deadline. An explicit deadline yields only to an explicit expiry. */
  public abstract void touch(Expiry expiry);

  /** Removes a present entry. */
  public abstract void remove();

  /** Whether a released claim's change can have reached a store whose commits may fail. */
  public boolean mayHaveCommitted() {
    return false;
  }

  /** Lets go of the key. Called once, and must let go even if it throws. */
  protected abstract void unlock();

  /** Waits until synchronous listeners have heard the changes. Called after {@link #unlock}. */
  protected abstract void announce();

  /** Lets go of the key but leaves the listeners to {@link #close}, as bulk calls need. */
  public final void release() {
    if (exit()) {
      unlock();
    }
  }

  /**
   * Releases the key and then tells the listeners.
   *
   * @throws javax.cache.event.CacheEntryListenerException if a synchronous listener threw
   */
  @Override
  public final void close() {
    try {
      release();
    } finally {
      announce();
    }
  }
}
