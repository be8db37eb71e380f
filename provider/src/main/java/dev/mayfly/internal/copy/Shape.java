package dev.mayfly.internal.copy;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.Container;
import dev.mayfly.internal.classes.FieldDescription;
import dev.mayfly.internal.classes.Kind;
import dev.mayfly.internal.classes.Metadata;
import dev.mayfly.internal.classes.PerClass;
import dev.mayfly.internal.copy.PartsTemplate.ClassBuilder;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the copier has worked out from the description of a class. */
final class Shape implements Metadata {
  private static final PerClass<Shape> ALL =
      new PerClass<>(type -> new Shape(ClassDescription.of(type), /* foreign= */ false));

  final ClassDescription description;
  final Class<?> type;
  final Kind kind;

  /** Whether the manager's loader has another class of this name, to which copies must belong. */
  final boolean foreign;

  /** Whether every instance serves as its own copy. */
  final boolean shared;

  final boolean hasFixedParts;
  final boolean hasConstants;
  final boolean hasReadHooks;

  /** Whether instances are sets or maps, whose copies must find their own keys. */
  final boolean keyed;

  /** Whether a {@link TreeRecorder} can copy instances: none is replaced or needs a check. */
  final boolean simple;

  final List<FieldDescription> partFields;

  /** For an array or a container. */
  final ClassBuilder builder;

  /** Compiled on first use. Racing threads may each get their own, and all of them work. */
  private @Nullable FieldCopier fieldCopier;

  Shape(ClassDescription description, boolean foreign) {
    type = description.type();
    this.description = description;
    this.foreign = foreign;
    kind = description.kind();
    shared = description.isImmutable() && !foreign;
    hasFixedParts = description.hasFixedParts();
    hasConstants = !description.constants().isEmpty();
    hasReadHooks = description.hasReadHooks();
    keyed = Set.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
    partFields = partFields(description);
    builder = kind == Kind.CONTAINER ? description.container()::build : this::buildArray;
    simple =
        !foreign
            && switch (kind) {
              case MUTABLE_VALUE, ARRAY, CONTAINER -> true;
              case PLAIN, RECORD ->
                  !keyed && !description.isLazy() && !description.hasWriteReplace();
              default -> false;
            };
  }

  static Shape of(Class<?> type) {
    return ALL.get(type);
  }

  /** The fields whose values may need copying. */
  static List<FieldDescription> partFields(ClassDescription description) {
    return description.fields().stream().filter(field -> !field.holdsOnlyImmutables()).toList();
  }

  /** Empty arrays count, since collections tell them apart by identity. */
  boolean isShared(Object instance) {
    return shared
        || (hasConstants && !foreign && description.constantOf(instance) != null)
        || (kind == Kind.ARRAY && !foreign && ((Object[]) instance).length == 0);
  }

  /** Whether a {@link FieldCopier} is all that any instance needs. */
  boolean isSimpleObject() {
    return simple && !hasConstants && !hasReadHooks && (kind == Kind.PLAIN || kind == Kind.RECORD);
  }

  FieldCopier fieldCopier() {
    FieldCopier copier = fieldCopier;
    if (copier == null) {
      fieldCopier = copier = FieldCopier.compile(description);
    }
    return copier;
  }

  /** For an array or a container: returns its parts in a new array. */
  @Nullable Object[] split(Object instance) {
    if (type == ArrayList.class) {
      return ((ArrayList<?>) instance).toArray();
    }
    return instance instanceof Object[] array
        ? Arrays.copyOf(array, array.length, Object[].class)
        : description.container().split(instance);
  }

  /** For an array or a container. Takes over {@code parts}. */
  Template template(@Nullable Object[] parts, @Nullable Template @Nullable [] children) {
    return type == ArrayList.class && children == null
        ? new SharedListTemplate(parts)
        : new PartsTemplate(builder, parts, children);
  }

  /** The first half of building an array or a container, as in {@link Container#allocate}. */
  Object allocate(@Nullable Object[] parts) {
    return kind == Kind.ARRAY
        ? Array.newInstance(type.componentType(), parts.length)
        : description.container().allocate(parts);
  }

  /** The second half. Returns {@code allocated}. */
  Object fill(Object allocated, @Nullable Object[] parts) {
    if (kind == Kind.ARRAY) {
      System.arraycopy(parts, 0, allocated, 0, parts.length);
    } else {
      description.container().fill(allocated, parts);
    }
    return allocated;
  }

  private Object buildArray(@Nullable Object[] parts) {
    return fill(allocate(parts), parts);
  }
}
