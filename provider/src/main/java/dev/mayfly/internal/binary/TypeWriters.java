package dev.mayfly.internal.binary;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import dev.mayfly.internal.binary.Descriptor.Form;
import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.Container;
import dev.mayfly.internal.classes.FieldDescription;
import dev.mayfly.internal.classes.Kind;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Derives a writer from each class's description, and remembers it for one codec. */
final class TypeWriters {
  private final BinaryCodec codec;
  private final Map<Class<?>, TypeWriter> writers = new ConcurrentHashMap<>();
  private final Map<Descriptor, Declared> declared = new ConcurrentHashMap<>();
  private final AtomicInteger serials = new AtomicInteger();

  TypeWriters(BinaryCodec codec) {
    this.codec = codec;
  }

  TypeWriter of(Class<?> type) {
    TypeWriter writer = writers.get(type);
    if (writer == null) {
      // Not computeIfAbsent, which would hold a monitor around the user's class loader.
      writer = derive(type);
      writers.put(type, writer);
    }
    return writer;
  }

  private TypeWriter derive(Class<?> type) {
    Leaf<?> leaf = Leaf.of(type);
    if (leaf != null) {
      return ofLeaf(leaf);
    } else if (type == Class.class) {
      return (encoder, value) -> encoder.writeCode(declare(Form.CLASS, (Class<?>) value));
    }
    ClassDescription description = ClassDescription.of(type);
    if (description.kind() == Kind.ENUM) {
      return ofEnum(type.isEnum() ? type : type.getSuperclass());
    }
    TypeWriter own = ofKind(description);
    boolean replaces =
        description.kind() == Kind.VIEW
            || (description.hasWriteReplace() && description.kind() != Kind.NOT_DATA);
    TypeWriter unshared = replaces ? replacing(description, own) : own;
    TypeWriter writer =
        (encoder, value) -> {
          if (encoder.isNew(value)) {
            unshared.write(encoder, value);
          }
        };
    return description.constants().isEmpty() ? writer : withConstants(description, own, writer);
  }

  /** Returns a writer for an object that has just been given its number. */
  private TypeWriter ofKind(ClassDescription description) {
    return switch (description.kind()) {
      case ARRAY -> ofArray(description.type().getComponentType());
      case CONTAINER -> ofContainer(description.container());
      case RECORD -> ofFields(description);
      case PLAIN -> needsSuperConstructor(description) ? Shell::write : ofFields(description);
      case SERIAL_FORM -> Shell::write;
      default -> description.isSerializable() ? this::serialize : refusing(description);
    };
  }

  /** Serialization runs the constructor of such a superclass, which fills its transient fields. */
  private static boolean needsSuperConstructor(ClassDescription description) {
    return description.isSerializable()
        && description.fields().stream()
            .anyMatch(
                f -> f.isTransient() && !Serializable.class.isAssignableFrom(f.declaringClass()));
  }

  private TypeWriter ofLeaf(Leaf<?> leaf) {
    codec.requireAllowed(leaf);
    int code = Wire.FIRST_LEAF + Leaf.ALL.indexOf(leaf);
    boolean hasIdentity = leaf.hasIdentity();
    return (encoder, value) -> {
      if (!hasIdentity || encoder.isNew(value)) {
        encoder.out.writeByte(code);
        leaf.write(encoder.out, value);
      }
    };
  }

  private TypeWriter ofEnum(Class<?> type) {
    Declared declaration = declare(Form.ENUM, type);
    return (encoder, value) -> {
      encoder.writeCode(declaration);
      encoder.writeString(((Enum<?>) value).name());
    };
  }

  private TypeWriter ofArray(Class<?> element) {
    Declared declaration = declare(Form.ARRAY, element);
    TypeWriter elements =
        (encoder, array) -> {
          encoder.out.writeUnsigned(((Object[]) array).length);
          for (Object part : (Object[]) array) {
            encoder.write(part);
          }
        };
    return composite(declaration, true, elements);
  }

  private TypeWriter ofContainer(Container container) {
    TypeWriter contents =
        (encoder, value) -> {
          @Nullable Object[] parts = container.split(value);
          encoder.out.writeUnsigned(parts.length);
          int i = 0;
          for (; i < container.settings(); i++) {
            encoder.write(parts[i]);
          }
          if (container.canAllocate()) {
            encoder.nowExists();
          }
          for (; i < parts.length; i++) {
            encoder.write(parts[i]);
          }
          if (HashedKeys.runsUsersCode(container, parts)) {
            encoder.requireReadBack();
          }
        };
    return composite(declare(Descriptor.of(Form.CONTAINER, container.name())), false, contents);
  }

  private TypeWriter ofFields(ClassDescription description) {
    ObjectLayout layout = ObjectLayout.of(description);
    List<MethodHandle> steps =
        layout.fields().stream()
            .map(f -> MethodHandles.filterArguments(Slot.of(f.type()).writer, 1, f.getter()))
            .toList();
    MethodHandle all =
        ObjectLayout.inSequence(methodType(void.class, Encoder.class, Object.class), steps);
    boolean hasHooks = description.hasReadHooks();
    TypeWriter fields =
        (encoder, value) -> {
          all.invokeExact(encoder, value);
          if (hasHooks) {
            encoder.requireReadBack();
          }
        };
    return composite(declare(layout.descriptor()), description.kind() == Kind.PLAIN, fields);
  }

  private static TypeWriter composite(Declared declaration, boolean exists, TypeWriter parts) {
    return (encoder, value) -> {
      encoder.writeCode(declaration);
      encoder.writeParts(value, exists, parts);
    };
  }

  private void serialize(Encoder encoder, Object value) {
    encoder.out.writeByte(Wire.SERIALIZED);
    try {
      encoder.out.writeBytes(codec.serializer.toBytes(value));
    } catch (CacheException e) {
      Refusal.rethrowFrom(e);
      throw new UnencodableException(value, "cannot be serialized", true);
    }
    encoder.requireReadBack();
  }

  private static TypeWriter refusing(ClassDescription description) {
    String why =
        description.kind() == Kind.NOT_DATA ? description.whyNotData() : "closed to reflection";
    return (encoder, value) -> {
      throw new UnencodableException(value, "is " + why, true);
    };
  }

  /** As in serialization, a replacement of the same class is not replaced again. */
  @SuppressWarnings("ReferenceEquality")
  private static TypeWriter replacing(ClassDescription description, TypeWriter own) {
    return (encoder, value) -> {
      Object replacement =
          description.kind() == Kind.VIEW
              ? description.snapshotOf(value)
              : description.replace(value);
      if (replacement == value) {
        own.write(encoder, value);
        return;
      } else if (description.kind() != Kind.VIEW) {
        encoder.requireReadBack();
      }
      encoder.out.writeByte(Wire.REPLACED);
      encoder.writeParts(
          value,
          false,
          (same, original) -> {
            if (replacement == null || replacement.getClass() != original.getClass()) {
              encoder.write(replacement);
            } else if (encoder.isNew(replacement)) {
              own.write(encoder, replacement);
            }
          });
    };
  }

  /**
   * Writes a constant as the name of its field. One that is a simple value, such as a default fee,
   * has its contents written too, since another release may keep something else in that field.
   */
  private TypeWriter withConstants(
      ClassDescription description, TypeWriter own, TypeWriter others) {
    Map<Field, Declared> constants = new HashMap<>();
    for (Field field : description.constants()) {
      String home = field.getDeclaringClass().getName();
      constants.put(
          field,
          declare(
              Descriptor.of(Form.CONSTANT, description.type().getName(), home, field.getName())));
    }
    boolean isSimpleValue =
        (description.kind() == Kind.RECORD || description.kind() == Kind.PLAIN)
            && description.overridesEquals()
            && !description.hasWriteReplace()
            && !description.hasReadHooks()
            && !description.fields().isEmpty()
            && description.fields().stream().allMatch(TypeWriters::holdsLeaf);
    return (encoder, value) -> {
      Field field = description.constantOf(value);
      if (field == null) {
        others.write(encoder, value);
        return;
      }
      encoder.writeCode(requireNonNull(constants.get(field)));
      if (isSimpleValue) {
        encoder.numberAgain();
        own.write(encoder, value);
      } else {
        encoder.write(null);
      }
    };
  }

  private static boolean holdsLeaf(FieldDescription field) {
    return !field.isTransient()
        && (field.holdsOnlyImmutables() || field.type() == BigDecimal.class);
  }

  private Declared declare(Form form, Class<?> type) {
    return declare(Descriptor.of(form, type.getName()));
  }

  private Declared declare(Descriptor descriptor) {
    return declared.computeIfAbsent(descriptor, d -> new Declared(serials.getAndIncrement(), d));
  }
}
