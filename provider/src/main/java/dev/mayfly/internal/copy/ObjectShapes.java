package dev.mayfly.internal.copy;

import dev.mayfly.internal.copy.Shape.Composite;
import dev.mayfly.internal.copy.Shape.Halves;
import dev.mayfly.internal.copy.Shape.Replaced;
import dev.mayfly.internal.copy.Shape.Whole;
import dev.mayfly.internal.copy.Tape.Step;
import java.io.Externalizable;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives the shape of a user's class or record from its fields and serialization hooks. */
final class ObjectShapes {
  private static final Object[] NO_ARGUMENTS = {};

  private ObjectShapes() {}

  static Shape of(Class<?> type) {
    try {
      Shape own = resolved(type, type.isRecord() ? ofRecord(type) : ofClass(type));
      MethodHandle writeReplace = Hooks.writeReplace(type);
      return writeReplace == null
          ? own
          : new Replaced(value -> (Object) writeReplace.invokeExact(value), own);
    } catch (ReflectiveOperationException e) {
      return Whole.SERIALIZED;
    }
  }

  /** Applies {@code readResolve}. Without one, a class may be immutable whatever it holds. */
  private static Shape resolved(Class<?> type, @Nullable Composite shape)
      throws ReflectiveOperationException {
    if (shape == null) {
      return Whole.SERIALIZED;
    }
    MethodHandle readResolve = Hooks.readResolve(type);
    if (readResolve != null) {
      Step unresolved = shape.step();
      Step step = tape -> (Object) readResolve.invokeExact(unresolved.build(tape));
      return new Composite(shape.splitter(), step, false, null);
    }
    return shape.immutable() && allFields(type).allMatch(ObjectShapes::holdsOnlyImmutables)
        ? Whole.SHARED
        : shape;
  }

  private static @Nullable Composite ofRecord(Class<?> type) {
    RecordType record = RecordType.of(type);
    return record == null
        ? null
        : new Composite(record::split, tape -> record.build(tape.rest()), true, null);
  }

  private static @Nullable Composite ofClass(Class<?> type) throws ReflectiveOperationException {
    if (!Serializable.class.isAssignableFrom(type) || Externalizable.class.isAssignableFrom(type)) {
      return null;
    }
    List<Layer> found = new ArrayList<>();
    for (Class<?> c = type; Serializable.class.isAssignableFrom(c); c = c.getSuperclass()) {
      Layer layer = Layer.of(c);
      if (layer == null) {
        return null;
      }
      found.add(0, layer);
    }
    Constructor<?> constructor = Hooks.constructor(type);
    if (constructor == null) {
      return null;
    }

    Layer[] layers = found.toArray(Layer[]::new);
    Field[] fields = found.stream().flatMap(layer -> layer.fields().stream()).toArray(Field[]::new);
    boolean hookless = found.stream().allMatch(layer -> layer.readObject() == null);
    // A field outside the serial form is reset in a copy, so the original cannot serve as one.
    boolean immutable =
        hookless
            && allFields(type).count() == fields.length
            && allFields(type).allMatch(field -> Modifier.isFinal(field.getModifiers()));
    var halves =
        new Halves(
            tape -> constructor.newInstance(NO_ARGUMENTS),
            tape -> fill(tape.next(Object.class), layers, tape));
    return new Composite(
        value -> split(value, fields),
        tape -> fill(constructor.newInstance(NO_ARGUMENTS), layers, tape),
        immutable,
        hookless ? halves : null);
  }

  private static @Nullable Object[] split(Object value, Field[] fields)
      throws IllegalAccessException {
    var parts = new Object[fields.length];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = fields[i].get(value);
    }
    return parts;
  }

  private static Object fill(Object instance, Layer[] layers, Tape tape) throws Throwable {
    for (Layer layer : layers) {
      layer.fill(instance, tape);
    }
    return instance;
  }

  static Stream<Field> allFields(Class<?> type) {
    return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
        .flatMap(Layer::instanceFields);
  }

  private static boolean holdsOnlyImmutables(Field field) {
    Class<?> type = field.getType();
    return type.isPrimitive()
        || (JdkShapes.isImmutable(type) && Modifier.isFinal(type.getModifiers()));
  }
}
