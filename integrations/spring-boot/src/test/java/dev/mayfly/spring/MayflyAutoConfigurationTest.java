package dev.mayfly.spring;

import static dev.mayfly.spring.Contexts.cache;
import static dev.mayfly.spring.Contexts.configuration;
import static dev.mayfly.spring.Contexts.nativeCache;
import static dev.mayfly.spring.Contexts.starter;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.MayflyCachingProvider;
import dev.mayfly.MayflyConfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.cache.CacheManager;
import javax.cache.configuration.Configuration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.cache.autoconfigure.CacheManagerCustomizer;
import org.springframework.boot.cache.autoconfigure.JCacheManagerCustomizer;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.support.NoOpCacheManager;
import org.springframework.cache.transaction.TransactionAwareCacheDecorator;

final class MayflyAutoConfigurationTest {
  private static final MayflyConfiguration<Object, Object> FIVE_ENTRIES =
      MayflyConfiguration.of(Object.class, Object.class).withMaxEntries(5);

  @Test
  void contextsNeitherShareNorCloseEachOthersCaches() {
    ApplicationContextRunner runner =
        starter()
            .withPropertyValues(
                "spring.cache.cache-names=books",
                "mayfly.defaults.statistics=true",
                "mayfly.defaults.management=true");
    runner.run(
        first -> {
          cache(first, "books").put(1, "first");
          runner.run(second -> assertThat(cache(second, "books").get(1)).isNull());

          assertThat(cache(first, "books").get(1, String.class)).isEqualTo("first");
        });
  }

  @Test
  void onlyTheContextClosesItsManager() {
    List<CacheManager> managers = new ArrayList<>();
    starter()
        .run(
            context -> {
              managers.add(context.getBean(CacheManager.class));
              managers.get(0).close();
              assertThat(managers.get(0).isClosed()).isFalse();
            });

    assertThat(managers.get(0).isClosed()).isTrue();
  }

  @Test
  void beansCanUseCachesAsTheyShutDown() {
    List<CacheManager> managers = new ArrayList<>();
    List<Boolean> closedAtShutdown = new ArrayList<>();

    starter()
        .withBean(
            DisposableBean.class, () -> () -> closedAtShutdown.add(managers.get(0).isClosed()))
        .run(context -> managers.add(context.getBean(CacheManager.class)));

    assertThat(closedAtShutdown).containsExactly(false);
  }

  @Test
  void cacheIsCreatedOnceOnFirstUse() {
    starter()
        .run(
            context -> {
              IntStream.range(0, 400)
                  .parallel()
                  .forEach(i -> cache(context, "cache" + i % 50).put(i, i));

              assertThat(context.getBean(MayflyCacheManager.class).getCacheNames()).hasSize(50);
              assertThat(nativeCache(context, "cache7")).hasSize(8);
            });
  }

  @Test
  void destroyedCacheIsCreatedAgain() {
    starter()
        .run(
            context -> {
              cache(context, "books").put(1, "Dune");

              context.getBean(CacheManager.class).destroyCache("books");

              assertThat(cache(context, "books").get(1)).isNull();
            });
  }

  @Test
  void resetEmptiesCachesThatSpringHasNotUsed() {
    starter()
        .run(
            context -> {
              context.getBean(CacheManager.class).createCache("books", FIVE_ENTRIES).put(1, "Dune");

              context.getBean(MayflyCacheManager.class).resetCaches();

              assertThat(nativeCache(context, "books")).isEmpty();
            });
  }

  @Test
  void configurationBeanIsTheTemplateOfNewCaches() {
    starter()
        .withBean(Configuration.class, () -> FIVE_ENTRIES)
        .run(context -> assertThat(configuration(context, "books").getMaxEntries()).hasValue(5));
  }

  @Test
  void templateAndTheCachesOwnSettingBothApply() {
    starter()
        .withBean(Configuration.class, () -> FIVE_ENTRIES)
        .withPropertyValues("mayfly.caches.books.store-by-value=false")
        .run(
            context ->
                assertThat(configuration(context, "books"))
                    .isEqualTo(FIVE_ENTRIES.withStoreByValue(false)));
  }

  @Test
  void customizerOfAnotherKindOfManagerIsSkipped() {
    CacheManagerCustomizer<ConcurrentMapCacheManager> other = it -> it.setStoreByValue(true);
    starter()
        .withBean(CacheManagerCustomizer.class, () -> other)
        .run(context -> assertThat(context).hasSingleBean(MayflyCacheManager.class));
  }

  @Test
  void managerCustomizerMayCreateACacheThatIsAlsoListed() {
    starter()
        .withPropertyValues("spring.cache.cache-names=books,films")
        .withBean(
            JCacheManagerCustomizer.class,
            () -> manager -> manager.createCache("books", FIVE_ENTRIES))
        .run(
            context -> {
              assertThat(context.getBean(CacheManager.class).getCacheNames())
                  .containsExactlyInAnyOrder("books", "films");
              assertThat(configuration(context, "books").getMaxEntries()).hasValue(5);
            });
  }

  @Test
  void cacheManagerCustomizerCanMakeCachesFollowTransactions() {
    CacheManagerCustomizer<MayflyCacheManager> customizer =
        manager -> manager.setTransactionAware(true);
    starter()
        .withBean(CacheManagerCustomizer.class, () -> customizer)
        .run(
            context ->
                assertThat(cache(context, "books"))
                    .isInstanceOf(TransactionAwareCacheDecorator.class));
  }

  @Test
  void cacheTypeNoneTurnsSpringsCachingOff() {
    starter()
        .withPropertyValues("spring.cache.type=none")
        .run(context -> assertThat(context).hasSingleBean(NoOpCacheManager.class));
  }

  @Test
  void applicationsOwnSpringManagerWins() {
    starter()
        .withBean(ConcurrentMapCacheManager.class)
        .run(context -> assertThat(context).doesNotHaveBean(MayflyCacheManager.class));
  }

  @Test
  void applicationsOwnJCacheManagerWins() {
    starter()
        .withBean("own", CacheManager.class, () -> new MayflyCachingProvider().getCacheManager())
        .run(context -> assertThat(context).doesNotHaveBean(ContextManager.class));
  }

  @Test
  void namingAnotherProviderTurnsTheStarterOff() {
    starter()
        .withPropertyValues("spring.cache.type=simple", "spring.cache.jcache.provider=com.Other")
        .run(context -> assertThat(context).doesNotHaveBean(CacheManager.class));
  }

  @Test
  void hibernateAndMicrometerAreOptional() {
    starter()
        .withClassLoader(new FilteredClassLoader("org.hibernate", "io.micrometer.core"))
        .run(
            context ->
                assertThat(context)
                    .hasSingleBean(MayflyCacheManager.class)
                    .doesNotHaveBean("mayflyHibernateSettings"));
  }
}
