package dev.mayfly.internal.copy;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Comparator.comparing;

import java.io.IOException;
import java.io.NotActiveException;
import java.io.ObjectInputStream;
import java.io.ObjectInputValidation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one class in an object's hierarchy adds to its serial form.
 *
 * @param setter takes the object and a tape, and sets each of {@code fields} to the next part
 */
record Layer(List<Field> fields, MethodHandle setter, @Nullable MethodHandle readObject) {
  private static final MethodType SETTER = methodType(void.class, Object.class, Tape.class);

  /** Returns null if the class chooses its own serial form, or its module hides its fields. */
  static @Nullable Layer of(Class<?> type) throws ReflectiveOperationException {
    List<Field> fields =
        instanceFields(type)
            .filter(field -> !Modifier.isTransient(field.getModifiers()))
            .sorted(comparing(Field::getName))
            .toList();
    boolean plain =
        !Hooks.hasWriteObject(type)
            && Stream.of(type.getDeclaredFields())
                .noneMatch(field -> field.getName().equals("serialPersistentFields"))
            && fields.stream().allMatch(Field::trySetAccessible);
    return plain ? new Layer(fields, setterOf(fields), Hooks.readObject(type)) : null;
  }

  static Stream<Field> instanceFields(Class<?> type) {
    return Stream.of(type.getDeclaredFields())
        .filter(field -> !Modifier.isStatic(field.getModifiers()));
  }

  /** One handle for all fields compiles to straight stores. Halving keeps it shallow. */
  private static MethodHandle setterOf(List<Field> fields) throws ReflectiveOperationException {
    if (fields.isEmpty()) {
      return MethodHandles.empty(SETTER);
    } else if (fields.size() > 1) {
      int half = fields.size() / 2;
      return MethodHandles.foldArguments(
          setterOf(fields.subList(half, fields.size())), setterOf(fields.subList(0, half)));
    }
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    return MethodHandles.filterArguments(
        lookup.unreflectSetter(fields.get(0)).asType(SETTER.changeParameterType(1, Object.class)),
        1,
        lookup.findVirtual(Tape.class, "next", methodType(Object.class)));
  }

  void fill(Object instance, Tape tape) throws Throwable {
    if (readObject == null) {
      setter.invokeExact(instance, tape);
      return;
    }
    var stream = new DefaultsOnly(setter, instance, tape);
    readObject.invokeExact(instance, (ObjectInputStream) stream);
    if (!stream.filled || stream.refused) {
      throw stream.refuse();
    }
  }

  /**
   * The stream for the usual {@code readObject}, which calls {@code defaultReadObject} and then
   * checks fields or derives transient ones. There is no data behind it, so a hook that asks for
   * more fails its first playing, and the value is stored by real serialization.
   */
  private static final class DefaultsOnly extends ObjectInputStream {
    private final MethodHandle setter;
    private final Object instance;
    private final Tape tape;
    boolean filled;

    /** Remembered, since the hook may catch the exception. */
    boolean refused;

    DefaultsOnly(MethodHandle setter, Object instance, Tape tape) throws IOException {
      this.setter = setter;
      this.instance = instance;
      this.tape = tape;
    }

    @Override
    public void defaultReadObject() throws IOException {
      if (filled) {
        throw refuse();
      }
      try {
        setter.invokeExact(instance, tape);
        filled = true;
      } catch (Throwable e) {
        Failures.rethrowIfFatal(e);
        throw refuse();
      }
    }

    @Override
    protected Object readObjectOverride() throws IOException {
      throw refuse();
    }

    @Override
    public void registerValidation(ObjectInputValidation validation, int priority)
        throws NotActiveException {
      throw refuse();
    }

    NotActiveException refuse() {
      refused = true;
      return new NotActiveException("readObject needs more than one call of defaultReadObject");
    }
  }
}
