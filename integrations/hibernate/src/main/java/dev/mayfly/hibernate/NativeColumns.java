package dev.mayfly.hibernate;

import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import javax.cache.CacheException;
import org.hibernate.sql.results.jdbc.internal.CachedJdbcValuesMetadata;
import org.hibernate.type.BasicType;
import org.hibernate.type.spi.TypeConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a native query's result, in a form that can leave the JVM. Hibernate starts such a
 * result with its own type objects, many of which hold lambdas. This names each type instead, and
 * the reader looks it up again. Hibernate has no API for either, hence the reflection.
 *
 * @param indexes which value of a row belongs to each column, in versions that record it
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record NativeColumns(
    List<@Nullable String> names, List<@Nullable Type> types, int @Nullable [] indexes)
    implements Serializable {
  record Type(Class<?> javaType, int sqlType) implements Serializable {
    static @Nullable Type of(@Nullable BasicType<?> type) {
      return type == null
          ? null
          : new Type(type.getJavaType(), type.getJdbcType().getDefaultSqlTypeCode());
    }

    BasicType<?> in(TypeConfiguration types) {
      return types.getBasicTypeRegistry().resolve(javaType, sqlType);
    }
  }

  private static final Constructor<?> METADATA =
      CachedJdbcValuesMetadata.class.getConstructors()[0];
  private static final boolean HAS_INDEXES = METADATA.getParameterCount() == 3;

  /** Swaps the types in Hibernate's cache item for their names, if those find the same again. */
  static void detach(Object item, TypeConfiguration configuration) {
    List<Object> rows = field(item, "results");
    if (rows.isEmpty() || !(rows.get(0) instanceof CachedJdbcValuesMetadata metadata)) {
      return;
    }
    BasicType<?>[] types = field(metadata, "types");
    if (Arrays.stream(types).allMatch(type -> isFoundByName(type, configuration))) {
      String[] names = field(metadata, "columnNames");
      int[] indexes = HAS_INDEXES ? field(metadata, "valueIndexesToCacheIndexes") : null;
      rows.set(
          0,
          new NativeColumns(
              Arrays.asList(names), Arrays.stream(types).map(Type::of).toList(), indexes));
    }
  }

  private static boolean isFoundByName(@Nullable BasicType<?> type, TypeConfiguration types) {
    Type name = Type.of(type);
    if (type == null || name == null) {
      return true;
    }
    return types.getJdbcTypeRegistry().findDescriptor(name.sqlType) == type.getJdbcType()
        && name.in(types).getJavaTypeDescriptor() == type.getJavaTypeDescriptor();
  }

  /** Undoes {@link #detach} in a copy of the item. */
  static void attach(Object item, TypeConfiguration configuration) {
    List<Object> rows = field(item, "results");
    if (!rows.isEmpty() && rows.get(0) instanceof NativeColumns columns) {
      rows.set(0, columns.toMetadata(configuration));
    }
  }

  private Object toMetadata(TypeConfiguration configuration) {
    Object[] arguments = {
      names.toArray(String[]::new),
      types.stream()
          .map(type -> type == null ? null : type.in(configuration))
          .toArray(BasicType<?>[]::new),
      indexes
    };
    try {
      return METADATA.newInstance(Arrays.copyOf(arguments, METADATA.getParameterCount()));
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      throw unknownLayout(e);
    }
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <T> T field(Object owner, String name) {
    try {
      Field field = owner.getClass().getDeclaredField(name);
      field.setAccessible(true);
      return (T) field.get(owner);
    } catch (ReflectiveOperationException e) {
      throw unknownLayout(e);
    }
  }

  private static CacheException unknownLayout(Exception cause) {
    return new CacheException(
        "This version of Hibernate caches query results in a form that Mayfly cannot put on Redis."
            + " Set store = heap for the query regions.",
        cause);
  }
}
