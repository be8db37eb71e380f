package dev.mayfly.corpus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.testing.RedisServer;
import dev.mayfly.testing.TestCaches;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import javax.cache.Cache;
import org.hibernate.Hibernate;
import org.hibernate.LobHelper;
import org.hibernate.engine.jdbc.proxy.SerializableBlobProxy;
import org.hibernate.engine.jdbc.proxy.SerializableClobProxy;
import org.hibernate.engine.jdbc.proxy.SerializableNClobProxy;
import org.hibernate.type.BasicType;
import org.hibernate.type.spi.TypeConfiguration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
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

  @Test
  void contentsOfHibernatesLargeObjectsAreAllowed() throws SQLException {
    // Hibernate wraps in these proxies what it reads from a database.
    LobHelper lobs = Hibernate.getLobHelper();
    cache.put("blob", SerializableBlobProxy.generateProxy(lobs.createBlob(new byte[] {7})));
    cache.put("clob", SerializableClobProxy.generateProxy(lobs.createClob("tea")));
    cache.put("nclob", SerializableNClobProxy.generateProxy(lobs.createNClob("thé")));

    assertThat(((Blob) cache.get("blob")).getBytes(1, 1)).containsExactly(7);
    assertThat(((Clob) cache.get("clob")).getSubString(1, 3)).isEqualTo("tea");
    assertThat(((NClob) cache.get("nclob")).getSubString(1, 3)).isEqualTo("thé");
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
