package dev.mayfly.internal.binary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ObjectStreamClass;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Says whether what one release of a class has stored may be read by another. */
public final class ClassVersion {
  private ClassVersion() {}

  /**
   * Returns the class's declared {@code serialVersionUID}, or else a checksum of its superclass's
   * name and of its own fields' names and types, in whatever order. It may initialize the class.
   */
  public static long of(Class<?> type) {
    try {
      Field declared = type.getDeclaredField("serialVersionUID");
      if (Modifier.isStatic(declared.getModifiers()) && Modifier.isFinal(declared.getModifiers())) {
        if (declared.trySetAccessible()) {
          return declared.getLong(null);
        }
        ObjectStreamClass inClosedModule = ObjectStreamClass.lookup(type);
        return inClosedModule == null ? fingerprint(type) : inClosedModule.getSerialVersionUID();
      }
      return fingerprint(type);
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      return fingerprint(type);
    }
  }

  private static long fingerprint(Class<?> type) {
    String fields =
        Stream.of(type.getDeclaredFields())
            .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
            .map(field -> field.getName() + ':' + field.getGenericType().getTypeName())
            .sorted()
            .collect(joining(";"));
    Class<?> parent = type.getSuperclass();
    var checksum = new CRC32C();
    checksum.update((parent == null ? fields : parent.getName() + ';' + fields).getBytes(UTF_8));
    return checksum.getValue();
  }
}
