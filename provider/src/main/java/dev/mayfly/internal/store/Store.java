package dev.mayfly.internal.store;

import dev.mayfly.internal.time.Expiry;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds one cache's entries and their deadlines, and knows none of JCache's rules. Values are in
 * the {@link Codec}'s stored form. No method shows a dead entry.
 *
 * <p>A change takes one of two routes. A <em>single step</em> runs no user code and never waits for
 * a key: one CAS on the heap, one round trip to a server. Anything else is done under a {@link
 * #claim}. Either overtakes the load that holds the key's {@link #ticket}.
 */
public interface Store<K, V> {
  /** What a single step answers when it has done nothing, since it would have had to wait. */
  Object BUSY = new Object();

  /** Stands for an old value that the caller does not need. */
  Object PRESENT = new Object();

  /** How a read goes about it. */
  enum Read {
    /** Counts as a use of the entry. */
    USE,
    /** The same, but answers {@link #BUSY} rather than wait for anything. */
    USE_AT_ONCE,
    /** Does not count as a use. */
    PEEK
  }

  /** What {@link #drop} does beside overtaking the running loads. */
  enum Drop {
    /** Nothing: the caller will remove the entries under their claims. */
    LOADS,
    /** Removes the entries as {@link #write} would, for a cache without listeners. */
    ENTRIES,
    /**
     * Drops all entries without events or waiting. Other threads' claims will store nothing; the
     * calling thread's now find their keys absent, and may still write.
     */
    SILENTLY
  }

  Codec<K, V> codec();

  /**
   * Returns the value, and applies {@code onAccess} to it unless its deadline is explicit. A use of
   * an entry that should be refreshed gives a {@link Due}.
   */
  @Nullable Object get(K key, Expiry onAccess, Read read);

  /** Does {@link #get} for each key, and returns the results in the same order. */
  Reply<@Nullable Object[]> getAll(List<K> keys, Expiry onAccess);

  /** Answers as Redis's {@code PTTL} does if {@code relative}, and else as {@code PEXPIRETIME}. */
  Reply<Long> deadline(K key, boolean relative);

  /**
   * A single step that stores {@code value} with a weight of one, or removes the entry if it is
   * null. Neither expiry {@link Expiry#mayBePast may be past}. Synchronous listeners hear of it on
   * this thread.
   *
   * @return {@link #BUSY}; or null if the key was absent; or else its old value, for which {@link
   *     #PRESENT} may stand unless the condition {@link Condition#returnsValue returns it}
   */
  Reply<@Nullable Object> write(
      K key,
      @Nullable Object value,
      Condition condition,
      Expiry onCreate,
      Expiry onUpdate,
      List<String> tags);

  /** Does an unconditional {@link #write} for each key, and returns the results in order. */
  Reply<@Nullable Object[]> writeAll(
      List<K> keys, @Nullable Object[] values, Expiry onCreate, Expiry onUpdate, List<String> tags);

  /**
   * A single step that sets or removes a deadline explicitly. One that has passed expires the
   * entry.
   *
   * @return {@link #BUSY}; the value; or null if the key was absent or the condition failed
   */
  Reply<@Nullable Object> expire(K key, Expiry expiry, ExpireCondition condition);

  /** Claims a key, present or not. If another holds it, this waits its turn or returns null. */
  @Nullable Claim<K> claim(K key, boolean wait);

  /** Asks for the right to load a key. It waits for no other load, and perhaps for a claim. */
  Reply<Lookup<K>> ticket(K key, Ticket.Purpose purpose, boolean wait);

  /**
   * Visits each selected entry that lives throughout exactly once, without counting as an access.
   * For a tag or a pattern, only the keys need be real.
   */
  Iterator<StoredEntry<K>> entries(Selection selection);

  /** Overtakes the loads of the selected entries, and returns how many entries it removed. */
  long drop(Selection selection, Drop how);

  /**
   * Says that a call has outdated the copies that other instances keep of a key, whether or not it
   * found one here. It is for deadlines and for changes under a claim, where a store cannot tell a
   * write from the filling of a miss. It never waits.
   */
  default void outdate(K key) {}

  /** Returns the claims that the current thread holds. */
  default List<Claim<K>> ownClaims() {
    return Claim.heldOn(this);
  }

  /** Counts entries, perhaps with dead ones. */
  long size();

  /** Releases this JVM's resources. Entries that others share stay. */
  void close();
}
