package dev.mayfly.internal.copy;

import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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

  /** Exchanges objects for their stand-ins and back, and remembers the records it has met. */
  static final class Exchange {
    private final Map<Class<?>, Optional<RecordType>> records = new ConcurrentHashMap<>();

    /** Returns what to serialize for {@code value}: a stand-in, a view's snapshot, or itself. */
    @Nullable Object replace(@Nullable Object value) throws IOException {
      if (value == null || value instanceof Serializable) {
        return value;
      }
      Class<?> type = value.getClass();
      if (Views.covers(type)) {
        return Views.snapshot(value);
      } else if (OPTIONALS.contains(type)) {
        var content = new HashMap<String, @Nullable Object>();
        contentOf(value).ifPresent(present -> content.put(VALUE, present));
        return new StandIn(type, content);
      }
      try {
        RecordType record = recordType(type);
        return record == null ? value : new StandIn(type, record.splitByName(value));
      } catch (ReflectiveOperationException e) {
        throw invalid(type, "an accessor failed", e);
      }
    }

    Object resolve(StandIn standIn) throws IOException {
      Class<?> type = standIn.type;
      if (OPTIONALS.contains(type)) {
        return optionalOf(type, standIn.components.get(VALUE));
      }
      RecordType record = recordType(type);
      if (record == null) {
        throw new InvalidClassException(type.getName(), "not an accessible record");
      }
      try {
        return record.buildByName(standIn.components);
      } catch (ReflectiveOperationException | IllegalArgumentException e) {
        throw invalid(type, "its constructor refused the components", e);
      }
    }

    private @Nullable RecordType recordType(Class<?> type) {
      return Shapes.remembered(records, type, t -> Optional.ofNullable(RecordType.of(t)))
          .orElse(null);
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

    private static IOException invalid(Class<?> type, String reason, Exception cause) {
      return (IOException) new InvalidClassException(type.getName(), reason).initCause(cause);
    }
  }
}
