package dev.mayfly.internal.classes;

import static java.util.Collections.disjoint;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What reflection cannot tell about the classes of the JDK and of common libraries. They are named
 * in strings, so that none need be present. Each name also covers its subtypes.
 */
public final class Libraries {
  /** Descriptions of data, which many values refer to and nobody changes. */
  private static final Set<String> METADATA =
      Set.of(
          Metadata.class.getName(),
          "java.lang.reflect.AccessibleObject",
          "java.lang.reflect.Type",
          "kotlin.reflect.KClass",
          "com.fasterxml.jackson.databind.node.JsonNodeFactory",
          "tools.jackson.databind.node.JsonNodeFactory",
          "com.google.protobuf.Descriptors$GenericDescriptor",
          "org.apache.avro.Schema",
          "org.hibernate.metamodel.mapping.JdbcMapping",
          "org.hibernate.sql.results.jdbc.spi.JdbcValuesMetadata",
          "org.hibernate.type.Type",
          "org.hibernate.type.descriptor.java.JavaType",
          "org.hibernate.type.descriptor.jdbc.JdbcType",
          "org.jooq.Configuration",
          "org.jooq.DataType",
          "org.jooq.Field",
          "org.jooq.Row",
          "org.jooq.Table");

  /** Immutable by contract, though they cache a hash or hide their fields. */
  private static final Set<String> IMMUTABLE =
      Set.of(
          "com.fasterxml.jackson.databind.node.NumericNode",
          "com.fasterxml.jackson.databind.node.TextNode",
          "tools.jackson.databind.node.NumericNode",
          "tools.jackson.databind.node.StringNode",
          "com.google.protobuf.ByteString",
          "com.google.protobuf.MessageLite",
          "java.lang.Runtime$Version",
          "java.net.http.HttpHeaders",
          "java.nio.charset.Charset",
          "java.nio.file.Path",
          "java.nio.file.attribute.FileTime",
          "java.security.PublicKey",
          "java.security.cert.Certificate",
          "org.joda.time.DateTime",
          "org.joda.time.DateTimeZone",
          "org.joda.time.LocalDate",
          "org.joda.time.LocalDateTime",
          "org.springframework.util.MimeType");

  /** Never change their contents, though they cache views of them. */
  private static final Set<String> IMMUTABLE_COLLECTIONS =
      Set.of(
          "com.google.common.collect.ImmutableCollection",
          "com.google.common.collect.ImmutableMap");

  /** They serialize as JSON text, which has no place for a number's type or all its digits. */
  private static final Set<String> LOSSY_HOOKS =
      Set.of("com.fasterxml.jackson.databind.JsonNode", "tools.jackson.databind.JsonNode");

  private static final List<Map.Entry<String, String>> NOT_DATA =
      List.of(
          Map.entry("java.lang.Thread", "a thread"),
          Map.entry("java.lang.ClassLoader", "a class loader"),
          Map.entry("java.lang.AutoCloseable", "a resource"),
          Map.entry("java.util.concurrent.Executor", "a resource"),
          Map.entry("javax.sql.DataSource", "a resource"),
          Map.entry("java.util.concurrent.Future", "a computation"),
          Map.entry("org.reactivestreams.Publisher", "a computation"),
          Map.entry("org.slf4j.Logger", "a logger"),
          Map.entry("com.fasterxml.jackson.core.TreeCodec", "a service"),
          Map.entry("tools.jackson.core.TreeCodec", "a service"),
          Map.entry("org.springframework.beans.factory.BeanFactory", "a container of services"),
          Map.entry("org.springframework.aop.SpringProxy", "a proxy"),
          Map.entry("org.springframework.cglib.proxy.Factory", "a proxy"),
          Map.entry("org.hibernate.proxy.HibernateProxy", "a proxy"),
          Map.entry("org.jboss.weld.bean.proxy.ProxyObject", "a proxy"),
          Map.entry("io.quarkus.arc.ClientProxy", "a proxy"),
          Map.entry("javassist.util.proxy.Proxy", "a proxy"));

  /** For each kind of lazy association, the calls that tell whether it has been loaded. */
  private static final Map<String, Predicate<Object>> UNLOADED =
      Map.of(
          "org.hibernate.collection.spi.PersistentCollection",
          lazy -> !asks(lazy, "wasInitialized"),
          "org.hibernate.proxy.HibernateProxy",
          lazy -> asks(call(lazy, "getHibernateLazyInitializer"), "isUninitialized"),
          "org.hibernate.engine.spi.PersistentAttributeInterceptable",
          lazy -> asks(call(lazy, "$$_hibernate_getInterceptor"), "hasAnyUninitializedAttributes"),
          "org.eclipse.persistence.indirection.IndirectContainer",
          lazy -> !asks(lazy, "isInstantiated"),
          "org.eclipse.persistence.indirection.ValueHolderInterface",
          lazy -> !asks(lazy, "isInstantiated"));

  private Libraries() {}

  /** Whether it is what Spring caches for null, which a user's codec cannot be expected to know. */
  public static boolean isSpringsNull(Object value) {
    return value.getClass().getName().equals("org.springframework.cache.support.NullValue");
  }

  static boolean isMetadata(Set<String> supertypes) {
    return !disjoint(METADATA, supertypes);
  }

  static boolean isImmutable(Set<String> supertypes) {
    return !disjoint(IMMUTABLE, supertypes);
  }

  static boolean isImmutableCollection(Set<String> supertypes) {
    return !disjoint(IMMUTABLE_COLLECTIONS, supertypes);
  }

  static boolean hasLossyHooks(Set<String> supertypes) {
    return !disjoint(LOSSY_HOOKS, supertypes);
  }

  /** Whether it is a JDBC large object that Hibernate took from a result set. */
  static boolean isLob(Set<String> supertypes) {
    return supertypes.stream()
        .anyMatch(name -> name.matches("org\\.hibernate\\..*\\.Wrapped[BC]lob"));
  }

  static boolean isLossyForm(Class<?> type) {
    return type.getName().endsWith(".jackson.databind.node.NodeSerialization");
  }

  static @Nullable String whyNotData(Class<?> type, Set<String> supertypes) {
    if (Proxy.isProxyClass(type)) {
      return "a proxy";
    } else if (type.isHidden()) {
      return "a lambda";
    }
    return NOT_DATA.stream()
        .filter(entry -> supertypes.contains(entry.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(null);
  }

  /**
   * Whether a field is no part of its object's state: the modification count and cached views of
   * the JDK's skeletal collections, and the links from an entity to its persistence context.
   */
  static boolean isBookkeeping(Field field) {
    String owner = field.getDeclaringClass().getName();
    return Modifier.isTransient(field.getModifiers())
        && (owner.startsWith("java.util.Abstract")
            || owner.startsWith("org.hibernate.collection.")
            || field.getName().startsWith("$$_hibernate_")
            || field.getName().startsWith("_persistence_"));
  }

  /** Returns null for a class that is never lazy. */
  static @Nullable Predicate<Object> unloadedTest(Set<String> supertypes) {
    return supertypes.stream()
        .filter(UNLOADED::containsKey)
        .<Predicate<Object>>map(UNLOADED::get)
        .reduce(Predicate::or)
        .orElse(null);
  }

  private static boolean asks(@Nullable Object target, String method) {
    return target != null && Boolean.TRUE.equals(call(target, method));
  }

  private static @Nullable Object call(Object target, String name) {
    try {
      var method = target.getClass().getMethod(name);
      method.trySetAccessible();
      return method.invoke(target);
    } catch (ReflectiveOperationException e) {
      throw Handles.unchecked(e);
    }
  }
}
