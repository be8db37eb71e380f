package dev.mayfly.internal.store;

import dev.mayfly.MayflyConfiguration;
import java.util.function.Predicate;

/**
 * A store in this JVM's memory, which can <em>revoke</em> the entries that another instance has
 * outdated. A revocation waits for nobody and runs no listener on its thread. It overtakes loads,
 * and a claim that it meets stores nothing. Listeners hear REMOVED.
 */
public interface LocalStore<K, V> extends Store<K, V> {
  /** Opens local stores. */
  interface Factory extends StoreFactory {
    @Override
    <K, V> LocalStore<K, V> open(
        String name, MayflyConfiguration<K, V> configuration, Observer<K> observer);
  }

  void revoke(K key);

  void revokeAll(Selection selection);

  /** Revokes the keys that pass a test, which it applies to all of them. */
  void revokeIf(Predicate<? super K> test);
}
