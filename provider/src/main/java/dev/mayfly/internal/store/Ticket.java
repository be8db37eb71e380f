package dev.mayfly.internal.store;

import dev.mayfly.internal.time.Expiry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The right to store one load's result: a <em>lease</em> in the sense of Nishtala et al., "Scaling
 * Memcache at Facebook" (NSDI 2013). Unlike a {@link Claim} it keeps no writer waiting. Any write
 * to the key voids it, so a result that may be older than that write is never stored.
 *
 * <p>It belongs to an operation and not to a thread. It must be {@link #release released}, whether
 * or not it was redeemed, and then leaves nothing behind. SlowLoadTest holds both stores to this.
 */
public abstract non-sealed class Ticket<K> extends Hold implements Lookup<K> {
  /** Why a ticket is asked for. */
  public enum Purpose {
    /** To load an absent key, for all who miss it meanwhile. */
    MISS,
    /** To load a key whether or not it is present. */
    RELOAD,
    /** To load an entry that is {@link Due}. Any other answer means that there is no need. */
    REFRESH,
    /**
     * To store an absent key's value if no write comes first. It shares the key with other loads,
     * and nobody waits for it.
     */
    WATCH
  }

  /** How a single step ended. */
  public enum Redemption {
    STORED,
    OVERTAKEN,
    /** Nothing was done, and the result must be stored under {@link #claim}. */
    BUSY
  }

  /**
   * Stores the result in a single step, as {@link Store#write} does, if the ticket is good and none
   * of the tags has been invalidated since it was given.
   *
   * @param tags null to keep the entry's
   */
  public abstract Reply<Redemption> redeem(
      Object value, Expiry onCreate, Expiry onUpdate, @Nullable List<String> tags);

  /**
   * Trades the ticket for a claim. Returns null if it {@link #isVoid is void}, or if another holds
   * the key and this may not {@code wait}.
   */
  public abstract @Nullable Claim<K> claim(boolean wait);

  /** Whether the last {@link #claim} found that a write had overtaken the load. */
  public abstract boolean isVoid();

  /** Makes the entry of a refresh that has failed due again only after a while. Never waits. */
  public abstract void postpone(long millis);

  /** Gives up the ticket, and hands {@code outcome} to those who wait for it. Never waits. */
  public abstract void release(Object outcome);

  /** Returns what stands for this ticket among those who wait for it. */
  public abstract Object resource();

  @Override
  final Object pin() {
    return resource();
  }

  @Override
  final void unpin(Object resource) {}
}
