package dev.mayfly.internal.binary;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.Container;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Matches each descriptor with this JVM's classes, and remembers the result for one codec. */
final class TypeReaders {
  /** Honest bytes have a few descriptors for each class, but others can have any number. */
  private static final int MOST_REMEMBERED = 4_096;

  private static final int LONGEST_REMEMBERED = 16_384;

  private static final Map<String, Class<?>> PRIMITIVES =
      Stream.concat(Stream.of(Slot.values()).map(slot -> slot.type), Stream.of(void.class))
          .filter(Class::isPrimitive)
          .collect(toMap(Class::getName, type -> type));

  private final BinaryCodec codec;
  private final Map<Integer, Known> byChecksum = new ConcurrentHashMap<>();

  /** Filled on demand. A race loses only an answer, and the readers' fields are final. */
  private final @Nullable TypeReader[] builtIn = new TypeReader[Wire.FIRST_DESCRIPTOR];

  @SuppressWarnings("ArrayRecordComponent")
  private record Known(byte[] descriptor, TypeReader reader) {}

  TypeReaders(BinaryCodec codec) {
    this.codec = codec;
  }

  TypeReader builtIn(int code) {
    TypeReader reader = builtIn[code];
    if (reader == null) {
      reader =
          switch (code) {
            case Wire.REPLACED -> decoder -> decoder.endForeign(decoder.begin(), decoder.read());
            case Wire.SERIALIZED -> this::deserialize;
            case Wire.SHELL -> Shell::read;
            default -> ofLeaf(Leaf.ALL.get(code - Wire.FIRST_LEAF));
          };
      builtIn[code] = reader;
    }
    return reader;
  }

  TypeReader of(byte[] descriptor) {
    int checksum = Wire.checksum(descriptor, 0, descriptor.length);
    Known known = byChecksum.get(checksum);
    if (known != null && Arrays.equals(known.descriptor(), descriptor)) {
      return known.reader();
    }
    TypeReader reader = derive(Descriptor.parse(descriptor));
    if (byChecksum.size() >= MOST_REMEMBERED) {
      byChecksum.clear();
    }
    if (descriptor.length <= LONGEST_REMEMBERED) {
      byChecksum.put(checksum, new Known(descriptor, reader));
    }
    return reader;
  }

  private TypeReader derive(Descriptor descriptor) {
    try {
      return switch (descriptor.form()) {
        case OBJECT, RECORD -> ObjectReaders.of(ClassDescription.of(load(descriptor)), descriptor);
        case ENUM -> ofEnum(load(descriptor));
        case ARRAY -> ofArray(load(descriptor));
        case CONTAINER -> new ContainerReader(requireNonNull(Container.named(descriptor.name())));
        case CLASS -> ofClass(load(descriptor));
        case CONSTANT -> ofConstant(load(descriptor), descriptor);
      };
    } catch (ClassNotFoundException | RuntimeException | LinkageError e) {
      Refusal.rethrowFrom(e);
      return skipping(descriptor, MismatchException.of(e));
    }
  }

  private Class<?> load(Descriptor descriptor) throws ClassNotFoundException {
    Class<?> type = PRIMITIVES.get(descriptor.name());
    if (type == null) {
      type = Class.forName(descriptor.name(), false, codec.loader);
      codec.admission.require(type);
    }
    return type;
  }

  private TypeReader ofLeaf(Leaf<?> leaf) {
    codec.requireAllowed(leaf);
    var reader = leaf.reader();
    return leaf.hasIdentity()
        ? decoder -> decoder.add(reader.apply(decoder.in))
        : decoder -> reader.apply(decoder.in);
  }

  private @Nullable Object deserialize(Decoder decoder) {
    int number = decoder.begin();
    byte[] bytes = decoder.in.readBytes();
    decoder.prepareFilter();
    try {
      return decoder.endForeign(number, codec.serializer.fromBytes(bytes));
    } catch (CacheException e) {
      Refusal.rethrowFrom(e);
      return decoder.end(
          number, decoder.miss(MismatchException.of(requireNonNullElse(e.getCause(), e))));
    }
  }

  private static TypeReader ofClass(Class<?> type) {
    return decoder -> type;
  }

  private static TypeReader ofEnum(Class<?> type) {
    Map<String, Object> constants =
        Stream.<Object>of(type.getEnumConstants())
            .collect(toMap(constant -> ((Enum<?>) constant).name(), constant -> constant));
    var unknown =
        new MismatchException("it holds a constant that " + type.getName() + " lacks", null);
    return decoder -> {
      Object constant = constants.get((String) decoder.readPart());
      return constant != null ? constant : decoder.miss(unknown);
    };
  }

  private static TypeReader ofArray(Class<?> element) {
    return decoder -> {
      int number = decoder.begin();
      var array = (@Nullable Object[]) Array.newInstance(element, decoder.readPartCount());
      decoder.exists(number, array);
      for (int i = 0; i < array.length; i++) {
        array[i] = decoder.read();
      }
      return decoder.end(number, array);
    };
  }

  /** Only a field that the class's description lists can be named, and no other static field. */
  private static TypeReader ofConstant(Class<?> type, Descriptor descriptor) {
    var gone = new MismatchException("it holds a constant that " + type.getName() + " lacks", null);
    Field field =
        ClassDescription.of(type).constants().stream()
            .filter(f -> f.getDeclaringClass().getName().equals(descriptor.names().get(1)))
            .filter(f -> f.getName().equals(descriptor.names().get(2)))
            .findFirst()
            .orElse(null);
    return decoder -> {
      Object written = decoder.readPart();
      Object constant = field == null ? null : field.get(null);
      if (type.isInstance(constant) && (written == null || written.equals(constant))) {
        return constant;
      }
      return written != null ? type.cast(written) : decoder.miss(gone);
    };
  }

  /** For a type that this JVM cannot make, which matters only if a field still wants it. */
  private static TypeReader skipping(Descriptor descriptor, MismatchException reason) {
    return decoder -> {
      decoder.miss(reason);
      switch (descriptor.form()) {
        case CLASS -> {}
        case ENUM, CONSTANT -> decoder.readPart();
        case OBJECT, RECORD -> {
          int number = decoder.begin();
          decoder.exists(number, descriptor);
          for (Descriptor.Member field : descriptor.fields()) {
            field.slot().readBoxed(decoder);
          }
          decoder.end(number, null);
        }
        case ARRAY, CONTAINER -> ofArray(Object.class).read(decoder);
      }
      return null;
    };
  }

  private final class ContainerReader implements TypeReader {
    private final Container container;

    /** Only an instance shows its class. A race repeats the check. */
    private boolean allowed;

    ContainerReader(Container container) {
      this.container = container;
    }

    @Override
    public @Nullable Object read(Decoder decoder) throws Throwable {
      int number = decoder.begin();
      @Nullable Object[] parts = new Object[decoder.readPartCount()];
      int i = 0;
      for (; i < container.settings(); i++) {
        parts[i] = decoder.read();
      }
      Object instance = null;
      if (container.canAllocate() && !decoder.hasGaps()) {
        instance = container.allocate(parts);
        decoder.exists(number, instance);
      }
      for (; i < parts.length; i++) {
        parts[i] = decoder.read();
      }
      if (decoder.hasGaps()) {
        return decoder.end(number, null);
      } else if (HashedKeys.runsUsersCode(container, parts)) {
        instance = decoder.keys().complete(container, instance, parts, decoder.sharesObjects());
      } else if (instance != null) {
        container.fill(instance, parts);
      } else {
        instance = container.build(parts);
      }
      if (!allowed) {
        codec.admission.require(instance.getClass());
        allowed = true;
      }
      return decoder.end(number, instance);
    }
  }
}
