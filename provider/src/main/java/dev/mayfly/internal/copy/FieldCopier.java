package dev.mayfly.internal.copy;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.Metadata;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies the fields of one plain class or record, as fast as code written for that class.
 *
 * <p>An array of children has one place for each of the class's {@link Shape#partFields}.
 */
abstract class FieldCopier implements Metadata {
  /*
   * The JIT inlines a method handle only if it is a constant, and a field is one only if it is
   * static and final. So each class gets a hidden copy of CompiledFieldCopier, with its own handles
   * in those fields. That needs no bytecode generator, and the copy is unloaded with the class.
   */

  static FieldCopier compile(ClassDescription description) {
    try (InputStream code = FieldCopier.class.getResourceAsStream("CompiledFieldCopier.class")) {
      return (FieldCopier)
          MethodHandles.lookup()
              .defineHiddenClassWithClassData(
                  Objects.requireNonNull(code).readAllBytes(), CopyHandles.of(description), true)
              .lookupClass()
              .getDeclaredConstructor()
              .newInstance();
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("Mayfly's own class file cannot be read", e);
    }
  }

  /** Passes each part of {@code original} to the recorder, and returns the children. */
  abstract @Nullable Template @Nullable [] recordParts(Object original, TreeRecorder recorder);

  /** Returns a private object that holds all of the original but the parts that have a child. */
  abstract Object prototypeOf(Object original, @Nullable Template @Nullable [] children);

  abstract Object create(
      Object prototype, @Nullable Template @Nullable [] children, @Nullable Object[] slots);

  /**
   * Records an {@code ArrayList} of instances, and takes over the array. The loop is here, like
   * that of {@link #createAll}, so that the JIT compiles one for each class.
   */
  abstract Template recordAll(Object[] elements, TreeRecorder recorder);

  abstract List<Object> createAll(
      Object[] prototypes,
      @Nullable Template @Nullable [] @Nullable [] children,
      @Nullable Object[] slots);

  /** The first half of {@link #create}, for a class that is no record. */
  abstract Object allocate();

  /** The second half. */
  abstract void fill(
      @Nullable Object target,
      Object prototype,
      @Nullable Template @Nullable [] children,
      @Nullable Object[] slots);
}
