package dev.mayfly.internal.heap;

import java.util.List;

/**
 * All that a store knows of an entry, for a snapshot. Times are in Unix milliseconds.
 *
 * @param explicit whether a caller chose the deadline
 * @param hits how much it was used, on a logarithmic scale from 0 to 127
 */
public record SavedEntry<K, V>(
    K key, V value, long deadline, boolean explicit, long refreshAt, List<String> tags, int hits) {

  /** Returns the same entry, with its value in another form. */
  public <T> SavedEntry<K, T> withValue(T other) {
    return new SavedEntry<>(key, other, deadline, explicit, refreshAt, tags, hits);
  }
}
