package dev.mayfly.internal.classes;

import java.io.Externalizable;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The methods through which a class takes part in its own serialization.
 *
 * @param writesOwnForm whether the serial form is anything but the fields
 * @param onlyInJdk whether no class outside the JDK has a say in that form
 * @param readObjects one for each class of the hierarchy that has the method, superclasses first
 */
record SerialHooks(
    boolean writesOwnForm,
    boolean onlyInJdk,
    @Nullable MethodHandle writeReplace,
    List<ReadObject> readObjects,
    @Nullable MethodHandle readResolve) {
  static final SerialHooks NONE = new SerialHooks(false, true, null, List.of(), null);

  /** The method of one class, and the fields that serialization reads for that class. */
  record ReadObject(Class<?> declaringClass, MethodHandle method, List<FieldDescription> fields) {
    ReadObject only(List<FieldDescription> stored) {
      return new ReadObject(declaringClass, method, serializedBy(declaringClass, stored));
    }
  }

  static SerialHooks of(Class<?> type, List<FieldDescription> fields)
      throws ReflectiveOperationException {
    if (!Serializable.class.isAssignableFrom(type)) {
      return NONE;
    }
    boolean ownForm = false;
    boolean onlyInJdk = true;
    List<ReadObject> readObjects = new ArrayList<>();
    // Serialization ignores all but writeReplace and readResolve in a record.
    for (Class<?> c = type;
        !type.isRecord() && c != null && Serializable.class.isAssignableFrom(c);
        c = c.getSuperclass()) {
      boolean writes =
          Externalizable.class.isAssignableFrom(c)
              || Handles.serializationHook("writeObject", c) != null
              || Stream.of(c.getDeclaredFields())
                  .anyMatch(field -> field.getName().equals("serialPersistentFields"));
      MethodHandle readObject = Handles.serializationHook("readObject", c);
      ownForm |= writes;
      onlyInJdk &= Members.isJdk(c) || (!writes && readObject == null);
      if (readObject != null) {
        readObjects.add(0, new ReadObject(c, readObject, serializedBy(c, fields)));
      }
    }
    return new SerialHooks(
        ownForm,
        onlyInJdk,
        Handles.serializationHook("writeReplace", type),
        List.copyOf(readObjects),
        Handles.serializationHook("readResolve", type));
  }

  private static List<FieldDescription> serializedBy(Class<?> type, List<FieldDescription> fields) {
    return fields.stream()
        .filter(field -> field.declaringClass() == type && field.isSerialized())
        .toList();
  }
}
