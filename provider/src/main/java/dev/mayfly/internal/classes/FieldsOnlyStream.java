package dev.mayfly.internal.classes;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.NotActiveException;
import java.io.ObjectInputStream;
import java.io.ObjectInputValidation;
import java.io.ObjectStreamClass;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The stream for the usual {@code readObject}, which reads the fields and then checks them or
 * derives transient ones. It has no data but the values that those fields already hold.
 */
final class FieldsOnlyStream extends ObjectInputStream {
  private final Object instance;
  private final Class<?> declaringClass;
  private final List<FieldDescription> fields;
  private final @Nullable Object[] values;
  private @Nullable Queue<Validation> validations;

  private record Validation(ObjectInputValidation check, int priority) {}

  private FieldsOnlyStream(SerialHooks.ReadObject hook, Object instance) throws IOException {
    this.instance = instance;
    declaringClass = hook.declaringClass();
    fields = hook.fields();
    values = new Object[fields.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = fields.get(i).get(instance);
    }
  }

  static void run(SerialHooks.ReadObject hook, Object instance) throws Throwable {
    var stream = new FieldsOnlyStream(hook, instance);
    hook.method().invokeExact(instance, (Object) stream);
    while (stream.validations != null && !stream.validations.isEmpty()) {
      stream.validations.remove().check().validateObject();
    }
  }

  /** A hook may first give fields their defaults, and count on this call to overwrite them. */
  @Override
  public void defaultReadObject() {
    for (int i = 0; i < fields.size(); i++) {
      if (!fields.get(i).isFinal()) {
        fields.get(i).set(instance, values[i]);
      }
    }
  }

  @Override
  public GetField readFields() {
    return new Values();
  }

  @Override
  public void registerValidation(ObjectInputValidation check, int priority) {
    if (validations == null) {
      validations = new PriorityQueue<>(comparingInt(Validation::priority).reversed());
    }
    validations.add(new Validation(check, priority));
  }

  @Override
  protected Object readObjectOverride() throws IOException {
    throw new NotActiveException("readObject asks for more than the fields");
  }

  private final class Values extends GetField {
    @Override
    public ObjectStreamClass getObjectStreamClass() {
      return ObjectStreamClass.lookup(declaringClass);
    }

    @Override
    public boolean defaulted(String name) {
      return indexOf(name) < 0;
    }

    @Override
    public @Nullable Object get(String name, @Nullable Object absent) {
      return defaulted(name) ? absent : values[indexOf(name)];
    }

    @Override
    public boolean get(String name, boolean absent) {
      return (Boolean) primitive(name, absent);
    }

    @Override
    public byte get(String name, byte absent) {
      return (Byte) primitive(name, absent);
    }

    @Override
    public char get(String name, char absent) {
      return (Character) primitive(name, absent);
    }

    @Override
    public short get(String name, short absent) {
      return (Short) primitive(name, absent);
    }

    @Override
    public int get(String name, int absent) {
      return (Integer) primitive(name, absent);
    }

    @Override
    public long get(String name, long absent) {
      return (Long) primitive(name, absent);
    }

    @Override
    public float get(String name, float absent) {
      return (Float) primitive(name, absent);
    }

    @Override
    public double get(String name, double absent) {
      return (Double) primitive(name, absent);
    }

    private Object primitive(String name, Object absent) {
      return requireNonNull(get(name, absent));
    }

    private int indexOf(String name) {
      return fields.stream().map(FieldDescription::name).toList().indexOf(name);
    }
  }
}
