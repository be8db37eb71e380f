package dev.mayfly.redis.format;

import javax.cache.CacheException;

/** Refuses bytes that the settings or a stated limit forbid, however well formed they are. */
final class Refusal extends CacheException {
  private static final long serialVersionUID = 1L;

  Refusal(String message) {
    super(message);
  }
}
