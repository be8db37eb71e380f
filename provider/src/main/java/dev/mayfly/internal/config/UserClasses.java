package dev.mayfly.internal.config;

import dev.mayfly.internal.option.NamedFactory;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import javax.cache.CacheException;
import javax.cache.configuration.Factory;

/** Finds the classes that settings name, with the manager's class loader. */
final class UserClasses {
  private final ClassLoader loader;

  UserClasses(ClassLoader loader) {
    this.loader = loader;
  }

  Class<?> type(Assignment assignment) {
    try {
      return load(assignment.text());
    } catch (ClassNotFoundException | LinkageError e) {
      throw assignment.mustBe(
          "a class that the manager's class loader can load. Give its full name, such as"
              + " com.shop.Order, or \"com.shop.Order$Line\" for a nested class"
              + (e instanceof LinkageError ? ". Loading it failed with " + e : ""));
    }
  }

  private Class<?> load(String name) throws ClassNotFoundException {
    if (name.equals("byte[]")) {
      return byte[].class;
    }
    return name.endsWith("[]")
        ? load(name.substring(0, name.length() - 2)).arrayType()
        : Class.forName(name, false, loader);
  }

  /** Returns a new instance of the named class, which must be a {@code role}. */
  Object instance(Assignment assignment, Class<?> role) {
    return creatable(assignment, type(assignment), role, role).create();
  }

  /** Returns a factory for the named class, which is a {@code role} or a factory of them. */
  <T> Factory<T> factory(Assignment assignment, Class<T> role) {
    Class<?> type = type(assignment);
    boolean isFactory = !role.isAssignableFrom(type) && Factory.class.isAssignableFrom(type);
    return creatable(assignment, type, isFactory ? Factory.class : role, role);
  }

  private static <T> Factory<T> creatable(
      Assignment assignment, Class<?> type, Class<?> supertype, Class<T> role) {
    if (!supertype.isAssignableFrom(type)) {
      throw assignment.mustBe("a class that implements " + role.getName());
    }
    if (Modifier.isAbstract(type.getModifiers()) || !hasUsableConstructor(type)) {
      throw assignment.mustBe(
          "a public, concrete class with a public constructor that takes no arguments");
    }
    return new ClassFactory<>(type, role, assignment.citation());
  }

  private static boolean hasUsableConstructor(Class<?> type) {
    try {
      Constructor<?> constructor = type.getConstructor();
      return constructor.canAccess(null);
    } catch (NoSuchMethodException e) {
      return false;
    }
  }

  /** JCache's own class factory would look the name up again, with the thread's class loader. */
  private record ClassFactory<T>(Class<?> type, Class<T> role, String citation)
      implements NamedFactory<T> {
    @Override
    public T create() {
      Object created;
      try {
        created = type.getConstructor().newInstance();
      } catch (ReflectiveOperationException | LinkageError e) {
        Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
        throw new CacheException(
            citation + " names " + type.getName() + ", which could not be created.", cause);
      }
      if (!role.isInstance(created) && created instanceof Factory<?> factory) {
        created = factory.create();
      }
      if (!role.isInstance(created)) {
        throw new CacheException(
            "%s names the factory %s, which did not create a %s."
                .formatted(citation, type.getName(), role.getName()));
      }
      return role.cast(created);
    }
  }
}
