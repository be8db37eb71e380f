package dev.mayfly.internal.binary;

import static java.util.Comparator.comparing;

import dev.mayfly.internal.binary.Descriptor.Form;
import dev.mayfly.internal.binary.Descriptor.Member;
import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.FieldDescription;
import dev.mayfly.internal.classes.Kind;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.stream.Stream;

/** The fields of a record or a plain class that are stored, in the order in which they are. */
record ObjectLayout(ClassDescription description, List<FieldDescription> fields) {
  static ObjectLayout of(ClassDescription description) {
    Stream<FieldDescription> kept = description.fields().stream().filter(f -> !f.isTransient());
    // Simple fields first: in a cycle, a child's hash code often reads its parent's id or name.
    return new ObjectLayout(
        description,
        description.kind() == Kind.RECORD
            ? kept.toList()
            : kept.sorted(comparing(field -> !field.holdsOnlyImmutables())).toList());
  }

  Descriptor descriptor() {
    List<Class<?>> hierarchy =
        Stream.<Class<?>>iterate(
                description.type(),
                type -> type != Object.class && type != Record.class,
                Class::getSuperclass)
            .toList();
    return new Descriptor(
        description.kind() == Kind.RECORD ? Form.RECORD : Form.OBJECT,
        hierarchy.stream().map(Class::getName).toList(),
        hierarchy.stream().map(ClassVersion::of).toList(),
        fields.stream()
            .map(
                f -> new Member(hierarchy.indexOf(f.declaringClass()), f.name(), Slot.of(f.type())))
            .toList());
  }

  /** Joins steps into one handle, which compiles to straight code. Halving keeps it shallow. */
  static MethodHandle inSequence(MethodType type, List<MethodHandle> steps) {
    if (steps.size() < 2) {
      return steps.isEmpty() ? MethodHandles.empty(type) : steps.get(0);
    }
    int half = steps.size() / 2;
    return MethodHandles.foldArguments(
        inSequence(type, steps.subList(half, steps.size())),
        inSequence(type, steps.subList(0, half)));
  }
}
