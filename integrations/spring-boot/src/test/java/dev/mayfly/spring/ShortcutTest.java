package dev.mayfly.spring;

import static dev.mayfly.spring.Contexts.cache;
import static dev.mayfly.spring.Contexts.nativeCache;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.mayfly.MayflyStatistics;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.cache.interceptor.SimpleCacheErrorHandler;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

final class ShortcutTest {
  /** Every call that reaches a method returns something new. All share their keys and cache. */
  @CacheConfig(cacheNames = "books")
  static class Books {
    private int calls;

    private String next() {
      return ++calls % 5 == 0 ? null : "call " + calls;
    }

    @Cacheable
    public Object plain(Object id) {
      return next();
    }

    @Cacheable
    public Object pair(int first, int second) {
      return next();
    }

    @Cacheable
    public Object varargs(Object... ids) {
      return next();
    }

    @Cacheable(key = "#id")
    public Object named(int other, Object id) {
      return next();
    }

    @Cacheable(key = "#p1")
    public Object positional(int p1, int id) {
      return next();
    }

    @Cacheable(key = "#id + 1")
    public Object computed(int id) {
      return next();
    }

    @Cacheable
    public Optional<Object> optional(int id) {
      return Optional.ofNullable(next());
    }

    @Cacheable(sync = true)
    public Object sync(int id) {
      return next();
    }

    @Cacheable(unless = "#result == null")
    public Object unless(int id) {
      return next();
    }

    @Cacheable(condition = "#id > 1")
    public Object conditional(int id) {
      return next();
    }

    @Cacheable({"films", "books"})
    public Object twoCaches(int id) {
      return next();
    }

    @Cacheable(keyGenerator = "zero")
    public Object generated(int id) {
      return next();
    }

    @Cacheable(cacheManager = "elsewhere")
    public Object elsewhere(int id) {
      return next();
    }

    @Cacheable
    @CacheEvict(key = "#id + 1")
    public Object evicting(int id) {
      return next();
    }

    @CachePut
    public Object put(int id) {
      return next();
    }

    @CachePut(key = "#result.length()", condition = "#result != null", unless = "#id == 0")
    public Optional<Object> putByResult(int id) {
      return Optional.ofNullable(next());
    }

    @Cacheable(key = "#root.methodName + targetClass.simpleName + args[0] + caches[0].name")
    public Object rooted(int id) {
      return next();
    }

    /** Its arguments change type after the expressions have been compiled. */
    @Cacheable(key = "#first + #second", condition = "#first != #second ? 'true' : null")
    public Object mixed(Object first, Object second) {
      return next();
    }

    @Cacheable(key = "{#p0, #rest}.![#this?.class?.simpleName]")
    public Object spread(int first, Object... rest) {
      return next();
    }

    @Cacheable(key = "@zero.generate(target, method) + #id", sync = true)
    public Object throwing(int id) throws IOException {
      if (id > 1) {
        throw new IOException(next());
      }
      return next();
    }
  }

  @CacheConfig(cacheNames = "films")
  static class Films extends Books {
    @Override
    public Object plain(Object id) {
      return "film";
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class Alternatives {
    @Bean
    KeyGenerator zero() {
      return (target, method, arguments) -> 0;
    }

    // Neither a candidate for injection nor a reason for the starter to back off.
    @Bean(defaultCandidate = false)
    ConcurrentMapCacheManager elsewhere() {
      return new ConcurrentMapCacheManager();
    }
  }

  private final ApplicationContextRunner runner =
      Contexts.starter()
          .withPropertyValues("mayfly.defaults.statistics=true")
          .withBean("books", Books.class);
  private final ApplicationContextRunner withoutShortcut =
      runner.withPropertyValues("spring.cache.mayfly.hit-shortcut=false");

  @Test
  void randomCallsGiveTheSameResultsAndCountsAsSpringsInterceptor() {
    assertThat(randomCalls(runner)).isEqualTo(randomCalls(withoutShortcut));
  }

  @Test
  void applicationsOwnKeyGeneratorIsHonoured() {
    CachingConfigurer oneKey =
        new CachingConfigurer() {
          @Override
          public KeyGenerator keyGenerator() {
            return (target, method, arguments) -> 0;
          }
        };

    assertThat(randomCalls(runner.withBean(CachingConfigurer.class, () -> oneKey)))
        .isEqualTo(randomCalls(withoutShortcut.withBean(CachingConfigurer.class, () -> oneKey)));
  }

  private static List<Object> randomCalls(ApplicationContextRunner runner) {
    List<Object> seen = new ArrayList<>();
    runner
        .withUserConfiguration(Alternatives.class)
        .withBean("films", Films.class)
        .run(
            context -> {
              Random random = new Random(1);
              for (int i = 0; i < 10_000; i++) {
                Books bean = (Books) context.getBean(random.nextBoolean() ? "books" : "films");
                seen.add(randomCall(bean, random));
              }
              MayflyStatistics counts = nativeCache(context, "books").statistics();
              assertThat(counts.hits()).isGreaterThan(1000);
              seen.add(List.of(counts.hits(), counts.misses(), counts.puts()));
            });
    return seen;
  }

  private static Object randomCall(Books books, Random random) {
    int a = random.nextInt(4);
    int b = random.nextInt(4);
    return switch (random.nextInt(21)) {
      case 0 -> books.plain(a);
      case 1 -> books.plain(a == 0 ? null : new int[] {a});
      case 2 -> books.pair(a, b);
      case 3 -> a == 0 ? books.varargs(b) : books.varargs(a, b);
      case 4 -> books.named(a, b);
      case 5 -> books.positional(a, b);
      case 6 -> books.computed(a);
      case 7 -> books.optional(a);
      case 8 -> books.sync(a);
      case 9 -> books.unless(a);
      case 10 -> books.conditional(a);
      case 11 -> books.twoCaches(a);
      case 12 -> books.generated(a);
      case 13 -> books.elsewhere(a);
      case 14 -> books.evicting(a);
      case 15 -> books.putByResult(a);
      case 16 -> books.rooted(a);
      case 17 -> books.mixed(ofAnyType(a, random), ofAnyType(b, random));
      case 18 -> books.spread(a, new Object[b]);
      case 19 -> resultOrFailure(() -> books.throwing(a));
      default -> books.put(a);
    };
  }

  private static Object ofAnyType(int number, Random random) {
    return switch (random.nextInt(200)) {
      case 0 -> Long.valueOf(number);
      case 1 -> Double.valueOf(number + 0.5);
      case 2 -> String.valueOf(number);
      default -> Integer.valueOf(number);
    };
  }

  private static Object resultOrFailure(Callable<Object> call) {
    try {
      return call.call();
    } catch (Exception e) {
      return e.toString();
    }
  }

  /** Notes whether Spring's interceptor was on the stack when a cache looked at it. */
  record Spy(int id) implements Serializable {
    static final AtomicBoolean intercepted = new AtomicBoolean();

    @Override
    @SuppressWarnings("RedundantOverride")
    public int hashCode() {
      if (Arrays.stream(new Throwable().getStackTrace())
          .anyMatch(frame -> frame.getClassName().equals(CacheInterceptor.class.getName()))) {
        intercepted.set(true);
      }
      return id;
    }
  }

  @Test
  void plainHitNeverEntersTheInterceptor() {
    runner.run(
        context -> {
          assertThat(hitIsIntercepted(context, books -> books.plain(new Spy(1)))).isFalse();
          assertThat(hitIsIntercepted(context, books -> books.named(0, new Spy(2)))).isFalse();
          assertThat(hitIsIntercepted(context, books -> books.varargs(new Spy(3)))).isFalse();
        });
    withoutShortcut.run(
        context -> assertThat(hitIsIntercepted(context, b -> b.plain(new Spy(1)))).isTrue());
  }

  @Test
  void shortcutFollowsACacheThatWasDestroyed() {
    runner.run(
        context -> {
          context.getBean(Books.class).plain(1);

          context.getBean(CacheManager.class).destroyCache("books");

          assertThat(context.getBean(Books.class).plain(1)).isEqualTo("call 2");
          assertThat(hitIsIntercepted(context, books -> books.plain(new Spy(1)))).isFalse();
        });
  }

  private static boolean hitIsIntercepted(ApplicationContext context, Function<Books, ?> call) {
    Object first = call.apply(context.getBean(Books.class));
    Spy.intercepted.set(false);
    assertThat(call.apply(context.getBean(Books.class))).isEqualTo(first);
    return Spy.intercepted.get();
  }

  @Test
  void nullKeyIsRefusedAsBySpring() {
    runner.run(
        context ->
            assertThatIllegalArgumentException()
                .isThrownBy(() -> context.getBean(Books.class).named(0, null))
                .withMessageContaining("Null key"));
  }

  static final class Fragile implements Serializable {
    private static final long serialVersionUID = 1;
    static volatile boolean broken;

    @SuppressWarnings("UnusedVariable")
    private void readObject(ObjectInputStream in) throws InvalidObjectException {
      if (broken) {
        throw new InvalidObjectException("broken");
      }
    }
  }

  @Test
  void unreadableEntryIsAMissAndNoError() {
    List<RuntimeException> failures = new ArrayList<>();
    CachingConfigurer lenient =
        new CachingConfigurer() {
          @Override
          public CacheErrorHandler errorHandler() {
            return new SimpleCacheErrorHandler() {
              @Override
              public void handleCacheGetError(RuntimeException e, Cache cache, Object key) {
                failures.add(e);
              }
            };
          }
        };
    runner
        .withBean(CachingConfigurer.class, () -> lenient)
        .run(
            context -> {
              cache(context, "books").put(1, new Fragile());
              Fragile.broken = true;

              assertThat(context.getBean(Books.class).plain(1)).isEqualTo("call 1");
              assertThat(failures).isEmpty();
            });
  }
}
