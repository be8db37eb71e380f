package dev.mayfly.internal.cache;

import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoreFailure;
import dev.mayfly.internal.store.StoredEntry;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import javax.cache.event.CacheEntryListenerException;

/**
 * Removes a selection of entries. Loads go first: one that ends sooner is then found as an entry.
 */
final class Removals {
  /** How many keys it claims at once. */
  private static final int BATCH = 4096;

  private Removals() {}

  /** Drops cached copies, which listeners hear of and the writer does not, and returns how many. */
  static <K> long invalidate(
      Store<K, ?> store, Selection selection, Claims<K> claims, boolean hasListeners) {
    if (!hasListeners) {
      return store.drop(selection, Store.Drop.ENTRIES);
    }
    long[] removed = {0};
    keyByKey(
        store,
        selection,
        keys ->
            claims.inBatches(
                keys,
                batch -> {
                  for (Claim<K> claim : batch) {
                    if (claim.value() != null) {
                      claim.remove();
                      removed[0]++;
                    }
                  }
                }));
    return removed[0];
  }

  /** Gives the selected keys to {@code remover} in batches. A listener's failure stops none. */
  static <K> void keyByKey(Store<K, ?> store, Selection selection, Consumer<List<K>> remover) {
    CacheEntryListenerException listenerFailure = null;
    try {
      store.drop(selection, Store.Drop.LOADS);
      for (Iterator<StoredEntry<K>> entries = store.entries(selection); entries.hasNext(); ) {
        List<K> keys = new ArrayList<>();
        while (keys.size() < BATCH && entries.hasNext()) {
          keys.add(entries.next().key());
        }
        try {
          remover.accept(keys);
        } catch (CacheEntryListenerException e) {
          listenerFailure = e;
        }
      }
    } catch (StoreFailure e) {
      throw StoreFailure.partlyDone(e);
    }
    if (listenerFailure != null) {
      throw listenerFailure;
    }
  }
}
