package dev.mayfly.internal.classes;

import static java.lang.invoke.MethodType.methodType;

import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** An instance field that can be read and, unless it is a record's, set. */
public final class FieldDescription implements Metadata {
  private final Field field;
  private final MethodHandle getter;
  private final MethodHandle boxingGetter;

  // Made on first use, since merely asking to set a final field draws a warning from JDK 26 on.
  private volatile @Nullable MethodHandle boxingSetter;

  private FieldDescription(Field field, MethodHandle getter) {
    this.field = field;
    this.getter = getter.asType(getter.type().erase());
    boxingGetter = getter.asType(methodType(Object.class, Object.class));
  }

  /** Returns null if the field's module hides it. */
  static @Nullable FieldDescription of(Field field) throws ReflectiveOperationException {
    if (field.trySetAccessible()) {
      return new FieldDescription(field, MethodHandles.lookup().unreflectGetter(field));
    } else if (field.getDeclaringClass().isRecord()) {
      Method accessor = field.getDeclaringClass().getDeclaredMethod(field.getName());
      if (accessor.trySetAccessible()) {
        return new FieldDescription(field, MethodHandles.lookup().unreflect(accessor));
      }
    }
    return null;
  }

  /** Is unique only together with {@link #declaringClass}. */
  public String name() {
    return field.getName();
  }

  public Class<?> type() {
    return field.getType();
  }

  public Class<?> declaringClass() {
    return field.getDeclaringClass();
  }

  public boolean isTransient() {
    return Modifier.isTransient(field.getModifiers());
  }

  public boolean isFinal() {
    return Modifier.isFinal(field.getModifiers());
  }

  /** Whether Java serialization writes this field by default. */
  public boolean isSerialized() {
    return !isTransient() && Serializable.class.isAssignableFrom(declaringClass());
  }

  /** Whether the declared type admits only primitives or immutable values. */
  public boolean holdsOnlyImmutables() {
    Class<?> type = type();
    return type.isPrimitive() || type.isEnum() || JdkValues.admitsOnlyImmutables(type);
  }

  /** What the field holds in a new object: null, or a boxed zero. */
  public @Nullable Object defaultValue() {
    return Array.get(Array.newInstance(type(), 1), 0);
  }

  /** Has the type {@code (Object) T}, where T is the field's primitive type or else Object. */
  public MethodHandle getter() {
    return getter;
  }

  /**
   * Has the type {@code (Object, T) void}, with T as for {@link #getter}. Nothing else in Mayfly
   * sets a final field (JEP 500).
   */
  public MethodHandle setter() {
    try {
      MethodHandle setter = MethodHandles.lookup().unreflectSetter(field);
      return setter.asType(setter.type().erase());
    } catch (IllegalAccessException e) {
      throw new UnsupportedOperationException("The JVM does not allow setting " + this, e);
    }
  }

  /** Returns the field's value, boxed if it is primitive. */
  public @Nullable Object get(Object instance) {
    try {
      return (Object) boxingGetter.invokeExact(instance);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  /**
   * Sets the field, even if it is final.
   *
   * @throws ClassCastException if the value does not fit
   * @throws NullPointerException for null in a primitive field
   */
  public void set(Object instance, @Nullable Object value) {
    MethodHandle setter = boxingSetter;
    if (setter == null) {
      boxingSetter = setter = setter().asType(methodType(void.class, Object.class, Object.class));
    }
    try {
      setter.invokeExact(instance, value);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  @Override
  public String toString() {
    return declaringClass().getName() + "." + name();
  }
}
