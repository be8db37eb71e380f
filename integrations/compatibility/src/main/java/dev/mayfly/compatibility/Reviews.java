package dev.mayfly.compatibility;

import java.util.function.Supplier;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResult;
import javax.cache.annotation.CacheValue;
import org.springframework.stereotype.Service;

/** JCache's annotations, as Spring runs them. */
@Service
@CacheDefaults(cacheName = "reviews")
class Reviews {
  @CacheResult(exceptionCacheName = "failures", nonCachedExceptions = IllegalStateException.class)
  public String review(@CacheKey String isbn, Supplier<String> source) {
    return source.get();
  }

  @CachePut
  public void publish(String isbn, @CacheValue String review) {}

  @CacheRemove
  public void retract(String isbn) {}

  @CacheRemoveAll
  public void retractAll() {}
}
