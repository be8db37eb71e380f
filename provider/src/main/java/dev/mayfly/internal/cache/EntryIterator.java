package dev.mayfly.internal.cache;

import dev.mayfly.MayflyCache;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoredEntry;
import dev.mayfly.internal.time.Expiry;
import java.util.Iterator;
import javax.cache.Cache;
import org.jspecify.annotations.Nullable;

/** Iterates a cache. Each entry counts as a hit and as an access. */
final class EntryIterator<K, V> implements Iterator<Cache.Entry<K, V>> {
  private final Cache<K, V> cache;
  private final CacheContext<K, V> context;
  private final Iterator<StoredEntry<K>> entries;
  private @Nullable K removable;

  EntryIterator(Cache<K, V> cache, CacheContext<K, V> context) {
    this.cache = cache;
    this.context = context;
    entries = context.store().entries(Selection.ALL);
  }

  @Override
  public boolean hasNext() {
    return entries.hasNext();
  }

  @Override
  public Cache.Entry<K, V> next() {
    long start = context.statistics().start();
    Store<K, V> store = context.store();
    StoredEntry<K> entry = entries.next();
    long deadline = entry.deadline();
    Expiry onAccess = context.lifetimes().onAccess();
    if (!onAccess.keeps()) {
      store.get(entry.key(), onAccess, Store.Read.USE);
      long slid = store.deadline(entry.key(), /* relative= */ false).await();
      if (slid != MayflyCache.NO_KEY) {
        deadline = slid == MayflyCache.NO_DEADLINE ? Expiry.NO_DEADLINE : slid;
      }
    }
    removable = entry.key();
    V value = store.codec().decode(entry.value());
    context.statistics().read(start, true);
    return new IteratedEntry<>(store.codec().copyKey(entry.key()), value, deadline);
  }

  @Override
  public void remove() {
    K key = removable;
    if (key == null) {
      throw new IllegalStateException(
          "The iterator of cache '%s' has no entry to remove. Call next() first."
              .formatted(context.name()));
    }
    removable = null;
    cache.remove(context.store().codec().copyKey(key));
  }
}
