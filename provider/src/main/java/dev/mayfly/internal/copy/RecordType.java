package dev.mayfly.internal.copy;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a record apart, and builds one through its canonical constructor. */
final class RecordType {
  private final RecordComponent[] components;
  private final AccessibleObject[] getters;
  private final Constructor<?> constructor;

  private RecordType(Class<?> type) throws ReflectiveOperationException {
    components = type.getRecordComponents();
    getters = new AccessibleObject[components.length];
    for (int i = 0; i < getters.length; i++) {
      // Serialization reads the field. Of a record in a closed module there is only the accessor.
      Field field = type.getDeclaredField(components[i].getName());
      getters[i] = field.trySetAccessible() ? field : components[i].getAccessor();
    }
    constructor =
        type.getDeclaredConstructor(
            Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
  }

  /** Returns null if {@code type} is no record, or if its module hides its constructor. */
  static @Nullable RecordType of(Class<?> type) {
    try {
      RecordType record = type.isRecord() ? new RecordType(type) : null;
      return record != null && record.constructor.trySetAccessible() ? record : null;
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  @Nullable Object[] split(Object record) throws ReflectiveOperationException {
    var parts = new Object[getters.length];
    for (int i = 0; i < parts.length; i++) {
      parts[i] =
          getters[i] instanceof Field field
              ? field.get(record)
              : ((Method) getters[i]).invoke(record);
    }
    return parts;
  }

  Object build(@Nullable Object[] parts) throws ReflectiveOperationException {
    return constructor.newInstance(parts);
  }

  Map<String, @Nullable Object> splitByName(Object record) throws ReflectiveOperationException {
    @Nullable Object[] parts = split(record);
    var named = new LinkedHashMap<String, @Nullable Object>();
    for (int i = 0; i < parts.length; i++) {
      named.put(components[i].getName(), parts[i]);
    }
    return named;
  }

  /** As in record serialization, unknown names are ignored and missing ones are zero or null. */
  Object buildByName(Map<String, @Nullable Object> named) throws ReflectiveOperationException {
    var parts = new Object[components.length];
    for (int i = 0; i < parts.length; i++) {
      String name = components[i].getName();
      parts[i] =
          named.containsKey(name)
              ? named.get(name)
              : Array.get(Array.newInstance(components[i].getType(), 1), 0);
    }
    return build(parts);
  }
}
