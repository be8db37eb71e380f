package dev.mayfly.corpus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.testing.RedisServer;
import dev.mayfly.testing.TestCaches;
import java.util.List;
import java.util.Map;
import javax.cache.Cache;
import org.hibernate.type.BasicType;
import org.hibernate.type.spi.TypeConfiguration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where the built-in list of library classes ends. */
final class AllowListTest {
  @AutoClose private static RedisServer server;
  @RegisterExtension final TestCaches caches = new TestCaches();
  private Cache<Object, Object> cache;

  @BeforeAll
  static void start() {
    server = RedisServer.start();
  }

  @BeforeEach
  void open() {
    cache =
        caches
            .manager(
                Map.of(
                    "mayfly.defaults.store", "redis",
                    "mayfly.redis.uri", server.uri(),
                    "mayfly.redis.timeout", "30s"))
            .createCache("classes", MayflyConfiguration.of(Object.class, Object.class));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "org.hibernate.cache.spi.support.DomainDataRegionTemplate",
        "org.hibernate.type.ComponentType",
        "org.springframework.data.domain.ExampleMatcher$PropertySpecifier",
        "org.springframework.util.ConcurrentReferenceHashMap",
        "tools.jackson.databind.node.TreeTraversingParser"
      })
  void neighbourOfADataClassIsNotAllowed(String name) throws ClassNotFoundException {
    List<Class<?>> value = List.of(Class.forName(name));

    assertThatThrownBy(() -> cache.put("k", value))
        .hasMessageContainingAll(name, "allowed-classes");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "big_decimal",
        "binary",
        "calendar",
        "LocalDate",
        "locale",
        "long",
        "string",
        "timestamp",
        "yes_no",
        "ZonedDateTime"
      })
  void hibernatesTypeOfAColumnIsAllowed(String name) {
    BasicType<?> type = new TypeConfiguration().getBasicTypeRegistry().getRegisteredType(name);
    cache.put(name, type);

    assertThat(((BasicType<?>) cache.get(name)).getJavaType()).isEqualTo(type.getJavaType());
  }
}
