package dev.mayfly.concurrency;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import javax.cache.CacheException;
import javax.cache.integration.CompletionListenerFuture;
import javax.cache.processor.EntryProcessor;

/** Every call that loads an absent key. */
enum Load {
  GET,
  GET_ALL,
  GET_AND_EXPIRE,
  COMPUTE_IF_ABSENT,
  INCREMENT,
  INVOKE,
  INVOKE_ALL,
  LOAD_ALL;

  private static final EntryProcessor<String, Long, Long> READ =
      (entry, unused) -> entry.getValue();

  /** Whether it loads inside a processor, and so under a claim rather than with a ticket. */
  boolean claims() {
    return this == INCREMENT || this == INVOKE || this == INVOKE_ALL;
  }

  static Stream<Load> withTickets() {
    return Stream.of(values()).filter(load -> !load.claims());
  }

  void call(MayflyCache<String, Long> cache, String key) {
    switch (this) {
      case GET -> cache.get(key);
      case GET_ALL -> cache.getAll(Set.of(key));
      case GET_AND_EXPIRE -> cache.getAndExpire(key, Lifetime.FOREVER);
      case COMPUTE_IF_ABSENT ->
          cache.computeIfAbsent(key, Lifetime.FOREVER, backendOf(cache)::load);
      case INCREMENT -> cache.increment(key, 0, Lifetime.FOREVER);
      case INVOKE -> cache.invoke(key, READ);
      case INVOKE_ALL -> cache.invokeAll(Set.of(key), READ).get(key).get();
      case LOAD_ALL -> loadAll(cache, key, /* replace= */ false);
    }
  }

  static void loadAll(MayflyCache<String, Long> cache, String key, boolean replace) {
    var done = new CompletionListenerFuture();
    cache.loadAll(Set.of(key), replace, done);
    try {
      done.get();
    } catch (ExecutionException | InterruptedException e) {
      throw new CacheException(e);
    }
  }

  @SuppressWarnings("unchecked") // A class literal cannot be generic.
  private static Backend backendOf(MayflyCache<String, Long> cache) {
    MayflyConfiguration<String, Long> configuration =
        cache.getConfiguration(MayflyConfiguration.class);
    return (Backend) configuration.getCacheLoaderFactory().create();
  }
}
