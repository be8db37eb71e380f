package dev.mayfly.cdi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.mayfly.MayflyCache;
import jakarta.enterprise.inject.spi.DefinitionException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResult;
import javax.cache.annotation.CacheValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Where an annotation may stand, and which methods it then covers. */
class PlacementTest extends WeldFixture {
  @CacheResult(cacheName = "all")
  static class WholeClass {
    int calls;

    int count() {
      return next();
    }

    @CacheRemoveAll(cacheName = "all")
    void reset() {}

    private int next() {
      return ++calls;
    }
  }

  @Test
  void annotationOnAClassCoversMethodsWithoutTheirOwn() {
    WholeClass bean = start(WholeClass.class);
    assertThat(List.of(bean.count(), bean.count())).containsExactly(1, 1);
    bean.reset();
    assertThat(bean.count()).isEqualTo(2);
  }

  // Not public, with public subclasses: the compiler then adds bridge methods.
  @CacheDefaults(cacheName = "base")
  abstract static class Repository {
    int calls;

    @CacheResult
    public int find(int id) {
      return ++calls;
    }
  }

  @CacheDefaults(cacheName = "users")
  public static class Users extends Repository {}

  static class Orders extends Repository {}

  static class Uncached extends Repository {
    @Override
    public int find(int id) {
      return ++calls;
    }
  }

  @Test
  void inheritedMethodTakesTheDefaultsOfItsBeanBeforeThoseOfItsClass() {
    Users users = start(Users.class, Orders.class);
    Orders orders = container.select(Orders.class).get();

    assertThat(List.of(users.find(1), users.find(1))).containsExactly(1, 1);
    assertThat(List.of(orders.find(2), orders.find(2))).containsExactly(1, 1);
    assertThat(manager().getCacheNames()).containsExactlyInAnyOrder("users", "base");
  }

  @Test
  void overridingMethodDoesNotInheritTheAnnotation() {
    Uncached bean = start(Uncached.class);
    assertThat(List.of(bean.find(1), bean.find(1))).containsExactly(1, 2);
  }

  static class Generic implements Function<String, Integer> {
    int calls;

    @CacheResult
    @Override
    public Integer apply(String key) {
      return ++calls;
    }
  }

  @Test
  void genericMethodHasOneCacheHoweverItIsCalled() {
    Generic bean = start(Generic.class);
    Function<String, Integer> function = bean;

    assertThat(List.of(function.apply("a"), bean.apply("a"))).containsExactly(1, 1);
    String name = Generic.class.getName() + ".apply(java.lang.String)";
    assertThat(manager().getCacheNames()).containsExactly(name);
    assertThat(cache(name).unwrap(MayflyCache.class).size()).isEqualTo(1);
  }

  interface WithDefault {
    @CacheResult(cacheName = "defaults")
    default int count() {
      return next();
    }

    int next();
  }

  static class Implementor implements WithDefault {
    int calls;

    @Override
    public int next() {
      return ++calls;
    }
  }

  @Test
  void defaultMethodIsCached() {
    Implementor bean = start(Implementor.class);
    assertThat(List.of(bean.count(), bean.count())).containsExactly(1, 1);
  }

  static class PutWithoutValue {
    @CachePut
    void save(int id) {}
  }

  static class PutWithTwoValues {
    @CachePut
    void save(@CacheValue int a, @CacheValue int b) {}
  }

  static class ValueWithoutPut {
    @CacheRemove
    void save(@CacheValue int id) {}
  }

  static class ValueAsKey {
    @CachePut
    void save(@CacheKey @CacheValue int id) {}
  }

  static class TwoAnnotations {
    @CacheRemove
    @CacheRemoveAll
    void save(int id) {}
  }

  static class StaticMethod {
    int unrelated;

    @CacheRemove
    static void save(int id) {}
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        arguments(PutWithoutValue.class, "exactly one parameter"),
        arguments(PutWithTwoValues.class, "exactly one parameter"),
        arguments(ValueWithoutPut.class, "only @CachePut"),
        arguments(ValueAsKey.class, "on one parameter"),
        arguments(TwoAnnotations.class, "several cache annotations"),
        arguments(StaticMethod.class, "cannot intercept"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void mistakeFailsTheDeploymentAndNamesTheMethod(Class<?> bean, String problem) {
    assertThatThrownBy(() -> start(bean))
        .isInstanceOf(DefinitionException.class)
        .hasMessageContaining(bean.getName() + ".save(int")
        .hasMessageContaining(problem);
  }
}
