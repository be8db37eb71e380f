package dev.mayfly.internal.store;

import dev.mayfly.MayflyConfiguration;

/** Opens one manager's stores of one kind, and owns the threads and connections that they share. */
public interface StoreFactory {
  /** Opens the store of the cache {@code name}, whose configuration is fully resolved. */
  <K, V> Store<K, V> open(
      String name, MayflyConfiguration<K, V> configuration, Observer<K> observer);

  /** Removes what outlives a closed store, whether or not this JVM ever opened it. */
  default void destroy(String name) {}

  /** Whether the stores are believed to answer. It never waits. */
  default boolean isAvailable() {
    return true;
  }

  /** Releases threads and connections, after the stores have been closed. */
  void close();
}
