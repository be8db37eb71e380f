package dev.mayfly.internal.classes;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.UndeclaredThrowableException;
import org.jspecify.annotations.Nullable;

/**
 * Method handles from {@code jdk.unsupported}, which the JDK exports for serialization libraries.
 * Its classes are reached by reflection because naming them draws a warning that javac cannot
 * suppress. None of these methods is deprecated.
 */
public final class Handles {
  private Handles() {}

  /** Returns what to throw for a failed call of a handle, or throws it if it is an error. */
  public static RuntimeException unchecked(Throwable e) {
    if (e instanceof Error error) {
      throw error;
    }
    return e instanceof RuntimeException runtime ? runtime : new UndeclaredThrowableException(e);
  }

  /** Has the type {@code () Object}, runs no constructor, and compiles to a plain allocation. */
  static MethodHandle allocator(Class<?> type) throws ReflectiveOperationException {
    Class<?> unsafe = Class.forName("sun.misc.Unsafe");
    Field instance = unsafe.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    return MethodHandles.lookup()
        .findVirtual(unsafe, "allocateInstance", methodType(Object.class, Class.class))
        .bindTo(instance.get(null))
        .bindTo(type);
  }

  /** Returns the method that serialization would call, with its type erased, or null if none. */
  static @Nullable MethodHandle serializationHook(String name, Class<?> type)
      throws ReflectiveOperationException {
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    Object found =
        factory
            .getMethod(name + "ForSerialization", Class.class)
            .invoke(factory.getMethod("getReflectionFactory").invoke(null), type);
    return found instanceof MethodHandle hook ? hook.asType(hook.type().erase()) : null;
  }
}
