package dev.mayfly.internal.guard;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.Container;
import dev.mayfly.internal.classes.FieldDescription;
import dev.mayfly.internal.classes.Kind;
import dev.mayfly.internal.classes.PerClass;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link ClassDescription}, compiled for the {@link SizeEstimator}.
 *
 * @param bytes of an instance, without what it refers to
 * @param container that the class is, or extends without changing how it is read
 * @param closed whether an instance refers to more than {@code references} and {@code container}
 */
record ClassLayout(
    ClassDescription description,
    Role role,
    long bytes,
    List<FieldDescription> references,
    @Nullable Container container,
    boolean closed) {

  /** What an instance means to the entry that refers to it. */
  enum Role {
    /** It would be there without the entry, as an enum or a {@code Class} would. */
    SHARED,
    /** It is part of the entry, and has no parts of its own. */
    LEAF,
    /** It is part of the entry, and so is what it refers to. */
    BRANCH,
    /** It leads out of the entry and into the application, as a connection or a proxy does. */
    SERVICE
  }

  private static final PerClass<ClassLayout> ALL = new PerClass<>(ClassLayout::compile);
  private static final Set<String> READ_METHODS =
      Set.of("size", "iterator", "listIterator", "entrySet");

  static ClassLayout of(Object instance) {
    return ALL.get(instance.getClass());
  }

  private static ClassLayout compile(Class<?> type) {
    ClassDescription description = ClassDescription.of(type);
    Container container = containerOf(type);
    List<Class<?>> fieldTypes = description.layout();
    return new ClassLayout(
        description,
        roleOf(description),
        type.isArray() ? 0 : ObjectSizes.instance(fieldTypes),
        description.fields().stream().filter(field -> !field.type().isPrimitive()).toList(),
        container,
        container == null
            && !description.isOpen()
            && !fieldTypes.stream().allMatch(Class::isPrimitive));
  }

  private static Role roleOf(ClassDescription description) {
    Class<?> type = description.type();
    if (description.isMetadata()) {
      return Role.SHARED;
    }
    return switch (description.kind()) {
      case ENUM -> Role.SHARED;
      case VALUE, MUTABLE_VALUE -> Role.LEAF;
      case RECORD, PLAIN ->
          description.layout().stream().allMatch(Class::isPrimitive) ? Role.LEAF : Role.BRANCH;
      // A lambda is what it captures.
      case NOT_DATA -> type.isHidden() ? Role.BRANCH : Role.SERVICE;
      default -> Role.BRANCH;
    };
  }

  private static @Nullable Container containerOf(Class<?> type) {
    ClassDescription description = ClassDescription.of(type);
    if (description.kind() == Kind.CONTAINER) {
      return description.container();
    }
    Class<?> parent = type.getSuperclass();
    boolean inherits =
        parent != null
            && (Collection.class.isAssignableFrom(parent) || Map.class.isAssignableFrom(parent))
            && !overridesReading(type);
    return inherits ? containerOf(parent) : null;
  }

  private static boolean overridesReading(Class<?> type) {
    try {
      return type.getClassLoader() != null
          && Stream.of(type.getDeclaredMethods())
              .anyMatch(method -> READ_METHODS.contains(method.getName()));
    } catch (LinkageError e) {
      return true; // The class path lacks a type that some method names.
    }
  }
}
