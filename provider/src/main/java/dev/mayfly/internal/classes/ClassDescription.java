package dev.mayfly.internal.classes;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Mayfly knows about one class: what kind of thing it is, what its instances hold, and how to
 * make one. The copier, the binary codec, the size estimate and key names all read this one
 * description. Immutable.
 *
 * <p>To take an object apart, ask in this order: {@link #constantOf}, {@link #hasWriteReplace},
 * {@link #kind}. Methods that run a class's own code pass on what it throws, a checked exception
 * inside an {@code UndeclaredThrowableException}.
 */
public final class ClassDescription implements Metadata {
  private static final PerClass<ClassDescription> ALL = new PerClass<>(ClassDescription::new);

  private final Class<?> type;
  private final Kind kind;
  private final @Nullable String whyNotData;
  private final boolean metadata;
  private final boolean immutable;
  private final boolean immutableCollection;
  private final boolean lossyHooks;
  private final boolean lob;
  private final Members members;
  private final @Nullable Container container;
  private final @Nullable UnaryOperator<Object> cloner;
  private final @Nullable Predicate<Object> unloaded;

  private ClassDescription(Class<?> type) {
    Set<Class<?>> supertypes = addSupertypes(type, new LinkedHashSet<>());
    Set<String> names = supertypes.stream().map(Class::getName).collect(toSet());
    this.type = type;
    container = Containers.of(type);
    cloner = JdkValues.clonerOf(type);
    unloaded = Libraries.unloadedTest(names);
    metadata = Libraries.isMetadata(names);
    immutableCollection = Libraries.isImmutableCollection(names);
    lob = Libraries.isLob(names);
    lossyHooks = Libraries.hasLossyHooks(names);

    Kind builtIn = builtInKind();
    members = builtIn == null ? Members.of(type, supertypes, names) : Members.closed(type);
    String role = builtIn == null ? Libraries.whyNotData(type, names) : null;
    kind = builtIn != null ? builtIn : role != null ? Kind.NOT_DATA : members.kind(type);
    whyNotData = kind == Kind.NOT_DATA && role == null ? "closed to reflection" : role;
    immutable =
        kind == Kind.VALUE
            || kind == Kind.ENUM
            || metadata
            || Libraries.isImmutable(names)
            || (hasFixedParts()
                && container == null
                && fields().stream().allMatch(FieldDescription::holdsOnlyImmutables));
  }

  /** Returns the description of {@code type}. Remembering it keeps no class loader alive. */
  public static ClassDescription of(Class<?> type) {
    return ALL.get(type);
  }

  public Class<?> type() {
    return type;
  }

  public Kind kind() {
    return kind;
  }

  /** For {@link Kind#NOT_DATA}, completes "it is ...": "a thread", "closed to reflection". */
  public String whyNotData() {
    return requireNonNull(whyNotData);
  }

  public boolean isSerializable() {
    return Serializable.class.isAssignableFrom(type);
  }

  /** Whether no instance can ever change, at any depth. This may hold for any kind. */
  public boolean isImmutable() {
    return immutable;
  }

  /**
   * Whether instances describe data and are shared by many values, as a {@code Class} or
   * Hibernate's type objects are. They count as immutable, and as no part of a value's size.
   */
  public boolean isMetadata() {
    return metadata;
  }

  /** Whether an instance always has the same parts, and so is immutable if they are. */
  public boolean hasFixedParts() {
    return container != null
        ? container.isImmutable()
        : (kind == Kind.RECORD || kind == Kind.PLAIN)
            && !hasReadHooks()
            && fields().stream().allMatch(FieldDescription::isFinal);
  }

  /** Whether it is a library's collection or map that is immutable if its contents are. */
  public boolean isImmutableCollection() {
    return immutableCollection;
  }

  /** Returns the elements of any collection, or the keys and values of any map, in turn. */
  public static @Nullable Object[] contentsOf(Object collectionOrMap) {
    return Containers.contents(collectionOrMap);
  }

  /** Whether the class or a superclass replaces identity with an {@code equals} of its own. */
  public boolean overridesEquals() {
    return members.overridesEquals();
  }

  /**
   * The fields that hold an instance's state, transient ones included: a record's in the order of
   * its components, others' superclass first and then by name. Hidden fields are left out, as are
   * those that only link an entity to its session. Empty for the kinds that the JDK supplies.
   */
  public List<FieldDescription> fields() {
    return members.fields();
  }

  /**
   * For a {@link Kind#SERIAL_FORM} that only extends a class of the JDK, such as an exception or a
   * subclass of {@code HashMap}: its transient fields, which nothing would restore.
   */
  public List<FieldDescription> unserializedFields() {
    return members.hooks().onlyInJdk() && !hasReadResolve()
        ? fields().stream().filter(FieldDescription::isTransient).toList()
        : List.of();
  }

  /** Whether Java serialization, which ignores this description, would lose some of the data. */
  public boolean hasLossyHooks() {
    return lossyHooks;
  }

  /** Whether this class is what a {@code writeReplace} that is known to lose data returns. */
  public boolean isLossyForm() {
    return Libraries.isLossyForm(type);
  }

  /** Whether {@link #fields} is the whole state, and {@link #maker} can make an instance. */
  public boolean isOpen() {
    return members.maker() != null;
  }

  /** The type of every instance field, hidden or not, from which an instance's size follows. */
  public List<Class<?>> layout() {
    return members.layout();
  }

  /** Returns the static field that holds {@code instance}, if it is a constant or a singleton. */
  public @Nullable Field constantOf(Object instance) {
    return members.constants().holderOf(instance);
  }

  /** All the fields that {@link #constantOf} may return. They are accessible. */
  public List<Field> constants() {
    return members.constants().fields();
  }

  /** Whether an instance may be an association that its ORM loads on first use. */
  public boolean isLazy() {
    return unloaded != null;
  }

  /** Whether {@code instance} is, or is an entity with, an association that is not loaded yet. */
  public boolean isUnloaded(Object instance) {
    return unloaded != null && unloaded.test(instance);
  }

  /** For {@link Kind#CONTAINER}. */
  public Container container() {
    return requireNonNull(container);
  }

  /** For {@link Kind#MUTABLE_VALUE}: returns an independent copy. */
  public Object cloneOf(Object value) {
    return requireNonNull(cloner).apply(value);
  }

  /**
   * For {@link Kind#VIEW}: returns an independent object with what the view shows, or the view
   * itself if that would lose elements.
   */
  public Object snapshotOf(Object view) {
    return lob ? Lobs.snapshot(view) : Views.snapshot(view);
  }

  /**
   * For a record, its canonical constructor. For any other open class, {@code () Object}, which
   * runs no constructor. All reference types in the handle's type are Object.
   */
  public MethodHandle maker() {
    return requireNonNull(members.maker());
  }

  /** For an open class that is no record: returns an instance whose fields are zero or null. */
  public Object allocate() {
    return construct(new Object[0]);
  }

  /** For {@link Kind#RECORD}: calls the canonical constructor. */
  public Object construct(@Nullable Object[] components) {
    try {
      return (Object) requireNonNull(members.spreadingMaker()).invokeExact(components);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  /** Whether {@link #replace} does anything. A hook that is known to lose data is ignored. */
  public boolean hasWriteReplace() {
    return members.hooks().writeReplace() != null;
  }

  /** Calls {@code writeReplace} once. Serialization repeats that until the class stays the same. */
  public @Nullable Object replace(Object instance) {
    return call(members.hooks().writeReplace(), instance);
  }

  /** Whether {@link #finish} does anything. */
  public boolean hasReadHooks() {
    return hasReadObject() || hasReadResolve();
  }

  public boolean hasReadResolve() {
    return members.hooks().readResolve() != null;
  }

  public boolean hasReadObject() {
    return !members.hooks().readObjects().isEmpty();
  }

  /**
   * For a {@link Kind#PLAIN} or {@link Kind#RECORD} whose fields are set: runs each {@code
   * readObject}, on a stream that has only those fields, and returns what {@code readResolve} does.
   */
  public @Nullable Object finish(Object instance) {
    return finish(instance, fields());
  }

  /**
   * The same where only some fields were stored, so that a hook can give the rest their defaults.
   */
  @SuppressWarnings("ReferenceEquality") // Only a shortcut.
  public @Nullable Object finish(Object instance, List<FieldDescription> stored) {
    try {
      for (SerialHooks.ReadObject hook : members.hooks().readObjects()) {
        FieldsOnlyStream.run(stored == fields() ? hook : hook.only(stored), instance);
      }
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
    return call(members.hooks().readResolve(), instance);
  }

  @Override
  public String toString() {
    return type.getTypeName() + " (" + kind + ")";
  }

  private static @Nullable Object call(@Nullable MethodHandle hook, Object instance) {
    try {
      return hook == null ? instance : (Object) hook.invokeExact(instance);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  private @Nullable Kind builtInKind() {
    if (JdkValues.isImmutable(type)) {
      return Kind.VALUE;
    } else if (Enum.class.isAssignableFrom(type)) {
      return Kind.ENUM;
    } else if (cloner != null) {
      return Kind.MUTABLE_VALUE;
    } else if (type.isArray()) {
      return Kind.ARRAY;
    } else if (container != null) {
      return Kind.CONTAINER;
    }
    return lob || Views.covers(type) ? Kind.VIEW : null;
  }

  private static Set<Class<?>> addSupertypes(@Nullable Class<?> type, Set<Class<?>> found) {
    if (type != null && found.add(type)) {
      addSupertypes(type.getSuperclass(), found);
      Stream.of(type.getInterfaces()).forEach(implemented -> addSupertypes(implemented, found));
    }
    return found;
  }
}
