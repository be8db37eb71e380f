package dev.mayfly.corpus;

import static org.assertj.core.api.Assertions.fail;

import com.shop.Author;
import com.shop.Book;
import com.shop.Memo;
import com.shop.ShopApplication;
import dev.mayfly.testing.RedisServer;
import jakarta.persistence.EntityManager;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.cache.Cache;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.support.ParameterDeclarations;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.support.TransactionTemplate;

/** The application on one store, with no setting but the store and its own packages. */
final class RunningShop implements AutoCloseable {
  /** Gives a parameterized class the shop on each store. All classes share the two. */
  static final class OnBothStores implements ArgumentsProvider {
    @Override
    public Stream<Arguments> provideArguments(
        ParameterDeclarations parameters, ExtensionContext context) {
      ExtensionContext.Store all = context.getRoot().getStore(Namespace.create(RunningShop.class));
      return Stream.of("heap", "redis")
          .map(store -> Arguments.of(all.computeIfAbsent(store, RunningShop::new)));
    }
  }

  private final String store;
  private RedisServer server;
  private ConfigurableApplicationContext context;

  private RunningShop(String store) {
    this.store = store;
  }

  boolean isOnRedis() {
    return store.equals("redis");
  }

  /**
   * Starts the shop if need be, which skips a test that finds no server, and empties its caches.
   */
  Memo reset() {
    if (context == null) {
      start();
    }
    Stream.of("results", "tickets").forEach(name -> cache(name).clear());
    return bean(Memo.class);
  }

  /** Returns the result that is cached as "it", and fails if the method runs instead. */
  @SuppressWarnings("TypeParameterUnusedInFormals")
  <T> T hit() {
    return bean(Memo.class).result("it", RunningShop::miss);
  }

  @SuppressWarnings("TypeParameterUnusedInFormals")
  static <T> T miss() {
    return fail("The method ran again");
  }

  <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  @SuppressWarnings("unchecked")
  Cache<Object, Object> cache(String name) {
    return (Cache<Object, Object>) bean(CacheManager.class).getCache(name).getNativeCache();
  }

  <T> T inTransaction(Function<EntityManager, T> work) {
    return bean(TransactionTemplate.class).execute(status -> work.apply(bean(EntityManager.class)));
  }

  private void start() {
    var application =
        new SpringApplicationBuilder(ShopApplication.class)
            .registerShutdownHook(false)
            .properties("spring.main.banner-mode=off", "logging.level.root=warn");
    if (isOnRedis()) {
      server = RedisServer.start();
      application.properties(
          "mayfly.defaults.store=redis",
          "mayfly.redis.uri=" + server.uri(),
          "mayfly.redis.timeout=30s",
          // Protocol Buffers' own messages stand in for those that an application generates.
          "mayfly.redis.allowed-classes=com.shop.**,com.google.protobuf.*");
    }
    context = application.run();
    inTransaction(RunningShop::stock);
  }

  private static Void stock(EntityManager entities) {
    var austen = new Author(1L, "Austen");
    entities.persist(austen);
    Stream.of(
            new Book(1L, "Emma", austen),
            new Book(2L, "Persuasion", austen),
            new Book(3L, "Beowulf", null),
            new Book(4L, "Gilgamesh", null))
        .forEach(
            book -> {
              book.getTopics().add("classic");
              entities.persist(book);
            });
    return null;
  }

  @Override
  public void close() {
    if (context != null) {
      context.close();
    }
    if (server != null) {
      server.close();
    }
  }

  @Override
  public String toString() {
    return store;
  }
}
