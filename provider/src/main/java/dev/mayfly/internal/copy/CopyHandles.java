package dev.mayfly.internal.copy;

import static java.lang.invoke.MethodHandles.arrayElementGetter;
import static java.lang.invoke.MethodHandles.collectArguments;
import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.empty;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.guardWithTest;
import static java.lang.invoke.MethodHandles.identity;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.FieldDescription;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The methods of one class's {@link FieldCopier}, composed from the handles of its fields.
 *
 * <p>A plain object's prototype is another instance. A record's is an array of its components,
 * since its constructor may refuse the nulls that stand for children.
 *
 * @param parts the length of an array of children
 * @param fixedParts whether an instance without children is shared
 * @param recordParts {@code (original, recorder, children) void}
 * @param prototype {@code (original, children, slots) Object}
 * @param create {@code (prototype, children, slots) Object}
 * @param allocate {@code () Object}
 * @param fill {@code (target, prototype, children, slots) void}
 */
record CopyHandles(
    int parts,
    boolean fixedParts,
    MethodHandle recordParts,
    MethodHandle prototype,
    MethodHandle create,
    MethodHandle allocate,
    MethodHandle fill) {

  /** The type of a <em>source</em>, which gives the value of one field of a copy. */
  private static final MethodType SOURCE =
      methodType(Object.class, Object.class, Template[].class, Object[].class);

  private static final MethodType FILL =
      SOURCE.insertParameterTypes(0, Object.class).changeReturnType(void.class);

  private static final MethodType RECORD_PARTS =
      methodType(void.class, Object.class, TreeRecorder.class, Template[].class);

  private static final MethodHandle HAS_CHILD =
      own("hasChild", methodType(boolean.class, int.class, Object.class, Template[].class));
  private static final MethodHandle CHILD = own("child", SOURCE.insertParameterTypes(0, int.class));
  private static final MethodHandle RECORD_PART =
      own("recordPart", RECORD_PARTS.insertParameterTypes(0, int.class));

  static CopyHandles of(ClassDescription description) {
    List<FieldDescription> parts = Shape.partFields(description);
    List<MethodHandle> recorders = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      recorders.add(filterArguments(insertArguments(RECORD_PART, 0, i), 0, parts.get(i).getter()));
    }
    MethodHandle recordParts = inTurn(RECORD_PARTS, recorders);
    if (description.type().isRecord()) {
      return new CopyHandles(
          parts.size(),
          description.hasFixedParts(),
          recordParts,
          components(description, parts),
          constructor(description, parts),
          empty(methodType(Object.class)),
          empty(FILL));
    }
    MethodHandle fill = fields(description, parts, CopyHandles::fromChild);
    return new CopyHandles(
        parts.size(),
        description.hasFixedParts(),
        recordParts,
        allocating(description.maker(), fields(description, parts, part -> empty(SOURCE))),
        allocating(description.maker(), fill),
        description.maker(),
        fill);
  }

  /** Sets each field from the same field of another object or, where it has a child, otherwise. */
  private static MethodHandle fields(
      ClassDescription description,
      List<FieldDescription> parts,
      IntFunction<MethodHandle> otherwise) {
    List<MethodHandle> stores = new ArrayList<>();
    for (FieldDescription field : description.fields()) {
      // Each branch has its own store, so that the JIT needs no cast between getter and setter.
      MethodHandle store = collectArguments(field.setter(), 1, asSource(field.getter()));
      int part = parts.indexOf(field);
      stores.add(
          part < 0
              ? store
              : guardWithTest(
                  dropArguments(insertArguments(HAS_CHILD, 0, part), 0, Object.class),
                  collectArguments(field.setter(), 1, otherwise.apply(part)),
                  store));
    }
    return inTurn(FILL, stores);
  }

  /** Makes a record's prototype. */
  private static MethodHandle components(
      ClassDescription description, List<FieldDescription> parts) {
    MethodHandle setElement = MethodHandles.arrayElementSetter(Object[].class);
    List<MethodHandle> stores = new ArrayList<>();
    for (FieldDescription field : description.fields()) {
      MethodHandle source =
          unlessChild(parts.indexOf(field), asSource(field.getter()), part -> empty(SOURCE));
      stores.add(
          collectArguments(insertArguments(setElement, 1, stores.size()), 1, source.asType(SOURCE))
              .asType(FILL));
    }
    MethodHandle newArray =
        insertArguments(MethodHandles.arrayConstructor(Object[].class), 0, stores.size());
    return allocating(newArray.asType(methodType(Object.class)), inTurn(FILL, stores));
  }

  /** Makes a record from its prototype. */
  private static MethodHandle constructor(
      ClassDescription description, List<FieldDescription> parts) {
    List<FieldDescription> fields = description.fields();
    MethodHandle create = dropArguments(description.maker(), fields.size(), SOURCE.parameterList());
    for (int i = fields.size() - 1; i >= 0; i--) {
      MethodHandle element =
          insertArguments(arrayElementGetter(Object[].class), 1, i)
              .asType(fields.get(i).getter().type());
      MethodHandle source =
          unlessChild(parts.indexOf(fields.get(i)), asSource(element), CopyHandles::fromChild);
      create = foldArguments(create, i, source);
    }
    return create;
  }

  private static MethodHandle asSource(MethodHandle getter) {
    return dropArguments(getter, 1, Template[].class, Object[].class);
  }

  private static MethodHandle fromChild(int part) {
    return insertArguments(CHILD, 0, part);
  }

  private static MethodHandle unlessChild(
      int part, MethodHandle source, IntFunction<MethodHandle> otherwise) {
    return part < 0
        ? source
        : guardWithTest(insertArguments(HAS_CHILD, 0, part), otherwise.apply(part), source);
  }

  /** Returns a source that allocates an object, fills it and returns it. */
  private static MethodHandle allocating(MethodHandle allocate, MethodHandle fill) {
    MethodHandle returnTarget = dropArguments(identity(Object.class), 1, SOURCE.parameterList());
    return foldArguments(foldArguments(returnTarget, fill), allocate);
  }

  /** Runs the steps in order. Halving keeps the handle shallow enough to inline. */
  private static MethodHandle inTurn(MethodType type, List<MethodHandle> steps) {
    if (steps.size() < 2) {
      return steps.isEmpty() ? empty(type) : steps.get(0);
    }
    int half = steps.size() / 2;
    return foldArguments(
        inTurn(type, steps.subList(half, steps.size())), inTurn(type, steps.subList(0, half)));
  }

  private static MethodHandle own(String name, MethodType type) {
    try {
      return MethodHandles.lookup().findStatic(CopyHandles.class, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  static boolean hasChild(int part, Object unused, @Nullable Template @Nullable [] children) {
    return children != null && children[part] != null;
  }

  static @Nullable Object child(
      int part, Object unused, @Nullable Template[] children, @Nullable Object[] slots) {
    return requireNonNull(children[part]).create(slots);
  }

  static void recordPart(
      int part, @Nullable Object value, TreeRecorder recorder, @Nullable Template[] children) {
    children[part] = recorder.record(value);
  }
}
