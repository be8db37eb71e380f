package dev.mayfly.internal.copy;

import static java.lang.constant.ConstantDescs.DEFAULT_NAME;

import dev.mayfly.internal.classes.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The code of every {@link FieldCopier}. It is loaded only as a hidden class, so it can have no
 * lambda or nested class.
 */
final class CompiledFieldCopier extends FieldCopier {
  private static final int PARTS = handles().parts();
  private static final MethodHandle RECORD_PARTS = handles().recordParts();
  private static final MethodHandle PROTOTYPE = handles().prototype();
  private static final MethodHandle CREATE = handles().create();
  private static final MethodHandle ALLOCATE = handles().allocate();
  private static final MethodHandle FILL = handles().fill();

  private static CopyHandles handles() {
    try {
      return MethodHandles.classData(MethodHandles.lookup(), DEFAULT_NAME, CopyHandles.class);
    } catch (IllegalAccessException e) {
      throw Handles.unchecked(e);
    }
  }

  @Override
  @Nullable Template @Nullable [] recordParts(Object original, TreeRecorder recorder) {
    @Nullable Template[] children = new Template[PARTS];
    try {
      RECORD_PARTS.invokeExact(original, recorder, children);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
    for (int i = 0; i < PARTS; i++) {
      if (children[i] != null) {
        return children;
      }
    }
    return null;
  }

  @Override
  Object prototypeOf(Object original, @Nullable Template @Nullable [] children) {
    try {
      return (Object) PROTOTYPE.invokeExact(original, children, Template.NO_SLOTS);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  @Override
  Object create(
      Object prototype, @Nullable Template @Nullable [] children, @Nullable Object[] slots) {
    try {
      return (Object) CREATE.invokeExact(prototype, children, slots);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  @Override
  List<Object> createAll(
      Object[] prototypes,
      @Nullable Template @Nullable [] @Nullable [] children,
      @Nullable Object[] slots) {
    List<Object> copies = new ArrayList<>(prototypes.length);
    for (int i = 0; i < prototypes.length; i++) {
      copies.add(create(prototypes[i], children == null ? null : children[i], slots));
    }
    return copies;
  }

  @Override
  Object allocate() {
    try {
      return (Object) ALLOCATE.invokeExact();
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  @Override
  void fill(
      @Nullable Object target,
      Object prototype,
      @Nullable Template @Nullable [] children,
      @Nullable Object[] slots) {
    try {
      FILL.invokeExact(target, prototype, children, slots);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }
}
