package dev.mayfly.internal.copy;

import static java.lang.invoke.MethodType.methodType;

import java.io.ObjectInputStream;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Constructor;
import org.jspecify.annotations.Nullable;

/**
 * The constructor and methods that serialization would call on a class, or null for each it lacks.
 *
 * <p>They come from {@code sun.reflect.ReflectionFactory}, which the JDK exports for serialization
 * libraries. It is called by reflection because naming it draws a warning that javac cannot
 * suppress.
 */
final class Hooks {
  private Hooks() {}

  /** Makes an instance, running only the constructor of its first non-serializable superclass. */
  static @Nullable Constructor<?> constructor(Class<?> type) throws ReflectiveOperationException {
    return (Constructor<?>) ask("newConstructorForSerialization", type);
  }

  static boolean hasWriteObject(Class<?> type) throws ReflectiveOperationException {
    return ask("writeObjectForSerialization", type) != null;
  }

  /** Has the type {@code (Object, ObjectInputStream) void}. */
  static @Nullable MethodHandle readObject(Class<?> type) throws ReflectiveOperationException {
    return ask("readObjectForSerialization", type) instanceof MethodHandle hook
        ? hook.asType(methodType(void.class, Object.class, ObjectInputStream.class))
        : null;
  }

  /** Has the type {@code (Object) Object}. */
  static @Nullable MethodHandle writeReplace(Class<?> type) throws ReflectiveOperationException {
    return erased(ask("writeReplaceForSerialization", type));
  }

  /** Has the type {@code (Object) Object}. */
  static @Nullable MethodHandle readResolve(Class<?> type) throws ReflectiveOperationException {
    return erased(ask("readResolveForSerialization", type));
  }

  private static @Nullable MethodHandle erased(@Nullable Object found) {
    return found instanceof MethodHandle hook ? hook.asType(hook.type().erase()) : null;
  }

  private static @Nullable Object ask(String question, Class<?> type)
      throws ReflectiveOperationException {
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    return factory
        .getMethod(question, Class.class)
        .invoke(factory.getMethod("getReflectionFactory").invoke(null), type);
  }
}
