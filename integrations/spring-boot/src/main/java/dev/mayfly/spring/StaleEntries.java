package dev.mayfly.spring;

/** Cached copies that are to go, now or when a transaction ends. Dropping them calls no writer. */
sealed interface StaleEntries {
  CachedResults cache();

  /** Tells the transactions that are running that their view of this data may be out of date. */
  void announce();

  void drop();

  record OfKey(CachedResults cache, Object key) implements StaleEntries {
    @Override
    public void announce() {
      cache.recentWrites.add(key);
    }

    @Override
    public void drop() {
      cache.methods.discard(key);
    }
  }

  record OfTag(CachedResults cache, String tag) implements StaleEntries {
    @Override
    public void announce() {
      cache.recentWrites.add(tag);
    }

    @Override
    public void drop() {
      cache.methods.invalidateTag(tag);
    }
  }

  record OfAll(CachedResults cache) implements StaleEntries {
    @Override
    public void announce() {
      cache.recentWrites.addAll();
    }

    @Override
    public void drop() {
      cache.methods.discardAll();
    }
  }
}
