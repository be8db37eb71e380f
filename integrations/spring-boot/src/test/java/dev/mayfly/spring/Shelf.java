package dev.mayfly.spring;

import dev.mayfly.testing.RedisServer;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.cache.interceptor.NamedCacheResolver;
import org.springframework.cache.jcache.config.JCacheConfigurer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The same cached methods for each route through the starter. The test supplies their bodies. */
@CacheConfig(cacheNames = "books")
class Shelf {
  /** The ways to read through the cache. */
  enum Route {
    SHORTCUT,
    SYNC,
    TWO_CACHES,
    RESOLVED_SYNC,
    JCACHE,
    FUTURE,
    SYNC_FUTURE,
    MONO,
    SYNC_MONO,
    FLUX,
    SYNC_FLUX;

    Object read(Shelf shelf, int id, Supplier<Object> body) {
      return switch (this) {
        case SHORTCUT -> shelf.find(id, body);
        case SYNC -> shelf.findOnce(id, body);
        case TWO_CACHES -> shelf.findInTwo(id, body);
        case RESOLVED_SYNC -> shelf.findResolved(id, body);
        case JCACHE -> shelf.findResult(id, body);
        default ->
            start(shelf, id, () -> CompletableFuture.completedFuture(body).thenApply(Supplier::get))
                .block();
      };
    }

    /** Only for the asynchronous routes. */
    Mono<Object> start(Shelf shelf, int id, Supplier<CompletableFuture<Object>> body) {
      return switch (this) {
        case FUTURE -> Mono.fromFuture(shelf.future(id, body));
        case SYNC_FUTURE -> Mono.fromFuture(shelf.futureOnce(id, body));
        case MONO -> shelf.mono(id, body);
        case SYNC_MONO -> shelf.monoOnce(id, body);
        case FLUX -> shelf.flux(id, body).singleOrEmpty();
        default -> shelf.fluxOnce(id, body).singleOrEmpty();
      };
    }

    /** Returns what the cache holds for a result. */
    Object stored(Object result) {
      return this == FLUX || this == SYNC_FLUX ? List.of(result) : result;
    }
  }

  @Retention(RetentionPolicy.RUNTIME)
  @CacheLifetime("${shelf.ttl:1h}")
  @CacheTags("'book:' + #id")
  @interface Described {}

  static ApplicationContextRunner runner() {
    return Contexts.starter().withUserConfiguration(Beans.class);
  }

  static ApplicationContextRunner runner(RedisServer server) {
    return runner()
        .withPropertyValues("mayfly.redis.uri=" + server.uri(), "mayfly.defaults.store=redis");
  }

  @Configuration(proxyBeanMethods = false)
  @Import(Shelf.class)
  static class Beans {
    @Bean
    CacheResolver byName(CacheManager manager) {
      return new NamedCacheResolver(manager, "books");
    }

    /** Leaves the body out of the key. */
    @Bean
    JCacheConfigurer idAsKey() {
      return new JCacheConfigurer() {
        @Override
        public KeyGenerator keyGenerator() {
          return (target, method, arguments) -> arguments[0];
        }
      };
    }
  }

  @Described
  @Cacheable(key = "#id")
  public Object find(int id, Supplier<Object> body) {
    return body.get();
  }

  @Described
  @Cacheable(key = "#id", sync = true)
  public Object findOnce(int id, Supplier<Object> body) {
    return body.get();
  }

  @Described
  @Cacheable({"books", "films"})
  public Object findInTwo(int id, Supplier<Object> body) {
    return body.get();
  }

  @Described
  @Cacheable(cacheResolver = "byName", sync = true)
  public Object findResolved(int id, Supplier<Object> body) {
    return body.get();
  }

  @Described
  @javax.cache.annotation.CacheResult(cacheName = "books")
  public Object findResult(int id, Supplier<Object> body) {
    return body.get();
  }

  @Described
  @Cacheable
  public CompletableFuture<Object> future(int id, Supplier<CompletableFuture<Object>> body) {
    return body.get();
  }

  @Described
  @Cacheable(sync = true)
  public CompletableFuture<Object> futureOnce(int id, Supplier<CompletableFuture<Object>> body) {
    return body.get();
  }

  @Described
  @Cacheable
  public Mono<Object> mono(int id, Supplier<CompletableFuture<Object>> body) {
    return Mono.fromFuture(body);
  }

  @Described
  @Cacheable(sync = true)
  public Mono<Object> monoOnce(int id, Supplier<CompletableFuture<Object>> body) {
    return Mono.fromFuture(body);
  }

  @Described
  @Cacheable
  public Flux<Object> flux(int id, Supplier<CompletableFuture<Object>> body) {
    return Mono.fromFuture(body).flux();
  }

  @Described
  @Cacheable(sync = true)
  public Flux<Object> fluxOnce(int id, Supplier<CompletableFuture<Object>> body) {
    return Mono.fromFuture(body).flux();
  }

  @Cacheable(key = "#id", unless = "#result == 'draft'")
  public Object findUnlessDraft(int id, Supplier<Object> body) {
    return body.get();
  }

  @Cacheable(
      cacheNames = {"books", "films"},
      key = "#id",
      unless = "#result == 'draft'")
  public Object findInTwoUnlessDraft(int id, Supplier<Object> body) {
    return body.get();
  }

  @Described
  @CachePut(key = "#id")
  public Object save(int id, Object value) {
    return value;
  }

  @CacheEvict
  public void delete(int id) {}

  @CacheEvict(allEntries = true, beforeInvocation = true)
  public void deleteAll() {}

  @InvalidateTags(
      cacheNames = {"books", "films"},
      tags = "'book:' + #id")
  public void outdate(int id) {}

  @CachePut(key = "#id")
  public Mono<Object> saveLater(int id, Object value) {
    return Mono.just(value);
  }

  @CacheEvict
  public Mono<Void> deleteLater(int id) {
    return Mono.empty();
  }

  @CacheEvict(allEntries = true, beforeInvocation = true)
  public CompletableFuture<Object> deleteAllLater() {
    return CompletableFuture.completedFuture(null);
  }

  @InvalidateTags(tags = "'book:' + #id")
  public Mono<Void> outdateLater(int id) {
    return Mono.empty();
  }
}
