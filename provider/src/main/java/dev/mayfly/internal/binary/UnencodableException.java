package dev.mayfly.internal.binary;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.FieldDescription;
import java.util.List;

/** A part of a value cannot be written. The path to it grows as the stack unwinds. */
final class UnencodableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Whether Java serialization may do better. If not, it would lose data and say nothing. */
  final boolean worthSerializing;

  private final String culprit;
  private final String reason;
  private transient Object reached;
  private String path = "";

  /** The reason completes "it ...". */
  UnencodableException(Object part, String reason, boolean worthSerializing) {
    super(null, null, false, false);
    this.reason = reason;
    this.worthSerializing = worthSerializing;
    culprit = part.getClass().getTypeName();
    reached = part;
  }

  /** Takes the path one step outwards, to the object that holds what it has reached so far. */
  @SuppressWarnings("ReferenceEquality")
  void within(Object holder) {
    if (holder == reached) {
      return;
    }
    List<FieldDescription> fields = ClassDescription.of(holder.getClass()).fields();
    path =
        fields.stream()
                .filter(field -> field.get(holder) == reached)
                .map(field -> "." + field.name())
                .findFirst()
                .orElse(fields.isEmpty() ? "[]" : ".?")
            + path;
    reached = holder;
  }

  @Override
  public String getMessage() {
    return path.isEmpty()
        ? "it " + reason
        : "%s%s (a %s) %s".formatted(reached.getClass().getSimpleName(), path, culprit, reason);
  }
}
