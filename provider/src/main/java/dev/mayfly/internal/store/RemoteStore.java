package dev.mayfly.internal.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A store on servers, with what a cache needs in order to ride out their outages. */
public interface RemoteStore<K, V> extends Store<K, V> {
  /** Returns the servers' name for a key, or null if it must first ask them about such keys. */
  @Nullable String nameAtOnce(K key);

  /** Whether the server that has this entry is believed to answer. It never waits. */
  boolean isAvailable(String name);

  /**
   * Removes entries without waiting for their keys, and overtakes their loads and claims. Listeners
   * hear of it as of another instance's call.
   */
  void invalidate(List<String> names);
}
