package dev.mayfly.internal.store;

import javax.cache.CacheException;

/** Refuses a write that would pass the bound of a cache that may not evict. */
public final class CacheFullException extends CacheException {
  private static final long serialVersionUID = 1L;

  public CacheFullException(String cacheName, String setting, long bound) {
    super(
        "Cache '%s' is full (%s = %d) and has eviction = none, so the write was refused. Remove entries, raise %s, or allow eviction."
            .formatted(cacheName, setting, bound, setting));
  }
}
