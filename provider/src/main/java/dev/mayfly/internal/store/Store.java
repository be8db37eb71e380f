package dev.mayfly.internal.store;

import dev.mayfly.internal.time.Expiry;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Holds one cache's entries and their deadlines, and knows none of JCache's rules. Values are in
 * the {@link Codec}'s stored form. No method shows a dead entry.
 *
 * <p>Anything can be done through a {@link #claim}. The other writes are single steps for calls
 * that involve no user code, listeners included, and no bound that could refuse them: no allocation
 * on the heap, one round trip to a server. They wait for a claimed key as a claim would. Reads do
 * not.
 */
public interface Store<K, V> {
  Codec<K, V> codec();

  /** Returns the value, and applies {@code onAccess} to it unless its deadline is explicit. */
  @Nullable Object get(K key, Expiry onAccess);

  /** Does {@link #get} for each key, and returns the results in the same order. */
  default @Nullable Object[] getAll(List<K> keys, Expiry onAccess) {
    @Nullable Object[] values = new Object[keys.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = get(keys.get(i), onAccess);
    }
    return values;
  }

  default boolean contains(K key) {
    return get(key, Expiry.KEEP) != null;
  }

  /** Answers as Redis's command does: -2, -1, or the deadline. */
  long pexpireTime(K key);

  /** Answers as Redis's command does: -2, -1, or the milliseconds left. */
  long pttl(K key);

  /**
   * Stores {@code value} with a weight of one, or removes the entry if it is null. Neither expiry
   * {@link Expiry#mayBePast may be past}.
   *
   * @return null if the key was absent; else its old value, for which any object may stand unless
   *     the mode {@link WriteMode#returnsValue returns it}
   */
  @Nullable Object write(
      K key, @Nullable Object value, WriteMode mode, Expiry onCreate, Expiry onUpdate);

  /** Does an unconditional {@link #write} for each key and its value. */
  default void putAll(List<K> keys, List<Object> values, Expiry onCreate, Expiry onUpdate) {
    for (int i = 0; i < keys.size(); i++) {
      write(keys.get(i), values.get(i), WriteMode.ALWAYS, onCreate, onUpdate);
    }
  }

  /** Removes each key as {@link #write} does, and returns how many were present. */
  default int removeAll(List<K> keys) {
    int removed = 0;
    for (K key : keys) {
      if (write(key, null, WriteMode.ALWAYS, Expiry.KEEP, Expiry.KEEP) != null) {
        removed++;
      }
    }
    return removed;
  }

  /**
   * A single step that listeners hear of, for a store that has one: updates a live entry, or
   * removes it if {@code value} is null. It waits for no claim.
   *
   * @param expected what the value must equal, unless it is null
   * @return what the caller must deliver; or null if nothing was done, so that it takes a claim
   */
  default @Nullable PendingEvent tryReplace(
      K key, @Nullable V expected, @Nullable V value, Expiry onUpdate) {
    return null;
  }

  /**
   * Sets or removes a deadline explicitly. One that has passed expires the entry.
   *
   * @return the value, or null if the key was absent or the condition failed
   */
  @Nullable Object expire(K key, Expiry expiry, ExpireCondition condition);

  /** Claims a key, present or not, waiting through {@link Waits} while another holds it. */
  Claim<K> claim(K key);

  /** Claims a key unless that means waiting. */
  @Nullable Claim<K> tryClaim(K key);

  /** Visits each entry that lives throughout exactly once, without counting as an access. */
  Iterator<StoredEntry<K>> entries();

  /**
   * Makes other threads' claims on absent keys store nothing, without waiting for them: what they
   * are loading may be older than a removal that is about to be promised.
   */
  void cancelLoads();

  /**
   * Drops every entry without events or waiting. Other threads' claims will store nothing; the
   * calling thread's now find their keys absent, and may still write.
   */
  void clear();

  /**
   * Cancels loads and removes every entry as {@link #write} would, for a cache without listeners,
   * and returns how many there were. A store with no faster way does nothing, and returns empty.
   */
  default OptionalLong removeAllAtOnce() {
    return OptionalLong.empty();
  }

  /** Returns what to throw for a step's failure, when other steps of the call may have written. */
  default RuntimeException partlyDone(RuntimeException failure) {
    return failure;
  }

  /** Counts entries, perhaps with dead ones. */
  long size();

  /** Says that {@link Observer#wants} may have new answers. */
  default void listenersChanged() {}

  /** Releases this JVM's resources. Entries that others share stay. */
  void close();
}
