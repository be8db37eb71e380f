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
  private static final boolean FIXED_PARTS = handles().fixedParts();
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
    if (PARTS == 0) {
      return null;
    }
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
  Template recordAll(Object[] elements, TreeRecorder recorder) {
    @Nullable Template @Nullable [] @Nullable [] children = null;
    for (int i = 0; i < elements.length; i++) {
      @Nullable Template[] own = recordParts(elements[i], recorder);
      if (own != null) {
        if (children == null) {
          children = new Template[elements.length][];
        }
        children[i] = own;
      }
      if (own != null || !FIXED_PARTS) {
        recorder.copied(elements[i]);
        elements[i] = prototypeOf(elements[i], own);
      }
    }
    return FIXED_PARTS && children == null
        ? new SharedListTemplate(elements)
        : new ListTemplate(this, elements, children);
  }

  @Override
  List<Object> createAll(
      Object[] prototypes,
      @Nullable Template @Nullable [] @Nullable [] children,
      @Nullable Object[] slots) {
    List<Object> copies = new ArrayList<>(prototypes.length);
    for (int i = 0; i < prototypes.length; i++) {
      @Nullable Template[] own = children == null ? null : children[i];
      copies.add(FIXED_PARTS && own == null ? prototypes[i] : create(prototypes[i], own, slots));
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
