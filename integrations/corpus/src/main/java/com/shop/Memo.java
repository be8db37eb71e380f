package com.shop;

import java.util.UUID;
import java.util.function.Supplier;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

/** Cached methods that return whatever they are told to, for whatever arguments. */
@Service
public class Memo {
  @Cacheable(cacheNames = "results", key = "#name")
  public <T> T result(String name, Supplier<T> source) {
    return source.get();
  }

  @Cacheable(cacheNames = "results", key = "#name", sync = true)
  public <T> T sharedResult(String name, Supplier<T> source) {
    return source.get();
  }

  @CachePut(cacheNames = "results", key = "#name")
  public Object replace(String name, Object result) {
    return result;
  }

  /** Returns a text that no earlier call has, unless it is cached. */
  @Cacheable("tickets")
  public String ticket(Object argument) {
    return UUID.randomUUID().toString();
  }

  @Cacheable("tickets")
  public String ticket(String tenant, Object argument) {
    return UUID.randomUUID().toString();
  }

  @CacheEvict("tickets")
  public void forget(Object argument) {}
}
