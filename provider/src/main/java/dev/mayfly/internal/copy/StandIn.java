package dev.mayfly.internal.copy;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.Kind;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Is serialized in place of an optional, or of a record that is not Serializable.
 *
 * <p>These bytes outlive releases on Redis servers, so the name of this class and its serial form
 * never change: the type, the number of components, and each one's name and value. SerializerTest
 * pins them. The type is written as a {@code Class}, so that it meets the stream's filter.
 */
final class StandIn implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String VALUE = "value";

  static final Set<Class<?>> OPTIONALS =
      Set.of(Optional.class, OptionalInt.class, OptionalLong.class, OptionalDouble.class);

  private transient Class<?> type;
  private transient Map<String, @Nullable Object> components;

  private StandIn(Class<?> type, Map<String, @Nullable Object> components) {
    this.type = type;
    this.components = components;
  }

  Iterable<@Nullable Object> parts() {
    return components.values();
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    out.writeObject(type);
    out.writeByte(components.size());
    for (Map.Entry<String, @Nullable Object> component : components.entrySet()) {
      out.writeUTF(component.getKey());
      out.writeObject(component.getValue());
    }
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    type = (Class<?>) in.readObject();
    components = new HashMap<>();
    for (int left = in.readUnsignedByte(); left > 0; left--) {
      components.put(in.readUTF(), in.readObject());
    }
  }

  /** Returns what to serialize for {@code value}: a stand-in, a view's snapshot, or itself. */
  static @Nullable Object replace(@Nullable Object value) {
    if (value == null || value instanceof Serializable) {
      return value;
    }
    Class<?> type = value.getClass();
    ClassDescription description = ClassDescription.of(type);
    var components = new LinkedHashMap<String, @Nullable Object>();
    if (OPTIONALS.contains(type)) {
      contentOf(value).ifPresent(present -> components.put(VALUE, present));
    } else if (type.isRecord() && description.isOpen()) {
      description.fields().forEach(field -> components.put(field.name(), field.get(value)));
    } else {
      return description.kind() == Kind.VIEW ? description.snapshotOf(value) : value;
    }
    return new StandIn(type, components);
  }

  /** As in record serialization, unknown names are ignored and missing ones are zero or null. */
  Object resolve() throws IOException {
    if (OPTIONALS.contains(type)) {
      return optionalOf(type, components.get(VALUE));
    }
    ClassDescription description = ClassDescription.of(type);
    if (!type.isRecord() || !description.isOpen()) {
      throw new InvalidClassException(type.getName(), "not an accessible record");
    }
    try {
      return description.construct(
          description.fields().stream()
              .map(field -> components.getOrDefault(field.name(), field.defaultValue()))
              .toArray());
    } catch (RuntimeException e) {
      throw (IOException)
          new InvalidClassException(type.getName(), "its constructor refused the components")
              .initCause(e);
    }
  }

  private static Optional<?> contentOf(Object optional) {
    if (optional instanceof OptionalInt number) {
      return number.stream().boxed().findAny();
    } else if (optional instanceof OptionalLong number) {
      return number.stream().boxed().findAny();
    } else if (optional instanceof OptionalDouble number) {
      return number.stream().boxed().findAny();
    }
    return (Optional<?>) optional;
  }

  private static Object optionalOf(Class<?> type, @Nullable Object content) {
    if (type == OptionalInt.class) {
      return content == null ? OptionalInt.empty() : OptionalInt.of((Integer) content);
    } else if (type == OptionalLong.class) {
      return content == null ? OptionalLong.empty() : OptionalLong.of((Long) content);
    } else if (type == OptionalDouble.class) {
      return content == null ? OptionalDouble.empty() : OptionalDouble.of((Double) content);
    }
    return Optional.ofNullable(content);
  }
}
