package dev.mayfly.internal.classes;

import static java.util.Comparator.comparing;

import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What reflection finds in a class, for its {@link ClassDescription}.
 *
 * @param maker null if a module hides some of the state
 * @param spreadingMaker the same, with its arguments in an array
 */
record Members(
    List<FieldDescription> fields,
    List<Class<?>> layout,
    @Nullable MethodHandle maker,
    @Nullable MethodHandle spreadingMaker,
    SerialHooks hooks,
    Constants constants,
    boolean overridesEquals) {

  /** A method handle has at most 255, and those who compose one need a few of them. */
  private static final int MAX_PARAMETER_SLOTS = 240;

  static Members of(Class<?> type, Set<Class<?>> supertypes, Set<String> supertypeNames) {
    try {
      List<FieldDescription> fields = new ArrayList<>();
      boolean open = true;
      for (Field field : instanceFields(type)) {
        if (!Libraries.isBookkeeping(field)) {
          FieldDescription readable =
              isJdk(field.getDeclaringClass()) ? null : FieldDescription.of(field);
          open &= readable != null && fields.add(readable);
        }
      }
      // Reflection does not even list the fields of some of the JDK's classes.
      MethodHandle maker = open && !isJdk(type) ? makerOf(type) : null;
      boolean ignoreHooks = maker != null && Libraries.hasLossyHooks(supertypeNames);
      return new Members(
          List.copyOf(fields),
          layoutOf(type),
          maker,
          maker == null ? null : spread(maker),
          ignoreHooks ? SerialHooks.NONE : SerialHooks.of(type, fields),
          constantsOf(type, supertypes),
          overridesEquals(type));
    } catch (ReflectiveOperationException | LinkageError e) {
      // The class path lacks the type of some field or method.
      return new Members(List.of(), List.of(), null, null, SerialHooks.NONE, Constants.NONE, true);
    }
  }

  /** For a class of the JDK that Mayfly knows by its public methods. */
  static Members closed(Class<?> type) {
    List<Class<?>> layout = Enum.class.isAssignableFrom(type) ? List.of() : layoutOf(type);
    return new Members(
        List.of(), layout, null, null, SerialHooks.NONE, Constants.NONE, overridesEquals(type));
  }

  /** The JDK's fields count as hidden even under {@code --add-opens}, so that all JVMs agree. */
  static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return type.getModule().isNamed()
        && (loader == null || loader == ClassLoader.getPlatformClassLoader());
  }

  Kind kind(Class<?> type) {
    if (maker != null && !hooks.writesOwnForm()) {
      return type.isRecord() ? Kind.RECORD : Kind.PLAIN;
    }
    return Serializable.class.isAssignableFrom(type) ? Kind.SERIAL_FORM : Kind.NOT_DATA;
  }

  private static List<Field> instanceFields(@Nullable Class<?> type) {
    if (type == null) {
      return new ArrayList<>();
    }
    List<String> components =
        type.isRecord()
            ? Stream.of(type.getRecordComponents()).map(RecordComponent::getName).toList()
            : List.of();
    List<Field> fields = instanceFields(type.getSuperclass());
    Stream.of(type.getDeclaredFields())
        .filter(field -> !Modifier.isStatic(field.getModifiers()))
        .sorted(comparing(Field::getName))
        .sorted(comparing(field -> components.indexOf(field.getName())))
        .forEach(fields::add);
    return fields;
  }

  private static List<Class<?>> layoutOf(Class<?> type) {
    return instanceFields(type).stream().<Class<?>>map(Field::getType).toList();
  }

  private static @Nullable MethodHandle makerOf(Class<?> type) throws ReflectiveOperationException {
    if (!type.isRecord()) {
      return Handles.allocator(type);
    }
    Constructor<?> canonical = type.getDeclaredConstructor(layoutOf(type).toArray(Class<?>[]::new));
    int slots =
        layoutOf(type).stream().mapToInt(c -> c == long.class || c == double.class ? 2 : 1).sum();
    if (slots > MAX_PARAMETER_SLOTS || !canonical.trySetAccessible()) {
      return null;
    }
    MethodHandle maker = MethodHandles.lookup().unreflectConstructor(canonical).asFixedArity();
    return maker.asType(maker.type().erase());
  }

  private static MethodHandle spread(MethodHandle maker) {
    return maker.asSpreader(Object[].class, maker.type().parameterCount());
  }

  private static Constants constantsOf(Class<?> type, Set<Class<?>> supertypes) {
    try {
      return Constants.of(type, supertypes);
    } catch (LinkageError e) {
      return Constants.NONE; // A neighbouring class cannot be loaded, so nobody uses its fields.
    }
  }

  private static boolean overridesEquals(Class<?> type) {
    try {
      return type.getMethod("equals", Object.class).getDeclaringClass() != Object.class;
    } catch (NoSuchMethodException | LinkageError e) {
      return true; // An interface, or a class whose methods cannot be listed.
    }
  }
}
