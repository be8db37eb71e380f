package dev.mayfly;

import javax.cache.CacheException;

/**
 * Refuses a write that would pass the bound of a cache with {@code eviction = none}. The cache is
 * unchanged, and its {@code CacheWriter} has not been called.
 */
public final class CacheFullException extends CacheException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception whose message names the cache, its bound and the way out. */
  public CacheFullException(String message) {
    super(message);
  }
}
