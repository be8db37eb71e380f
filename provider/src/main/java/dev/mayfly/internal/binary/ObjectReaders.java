package dev.mayfly.internal.binary;

import static java.lang.invoke.MethodType.methodType;

import dev.mayfly.internal.binary.Descriptor.Member;
import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.FieldDescription;
import dev.mayfly.internal.classes.Kind;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Readers of records and plain classes. Bytes from this very release of a class are read by one
 * compiled method handle. Those from another are matched by the names of their fields.
 */
final class ObjectReaders {
  private static final int DISCARDED = -1;

  private ObjectReaders() {}

  static TypeReader of(ClassDescription description, Descriptor written) {
    if (description.kind() != Kind.RECORD && description.kind() != Kind.PLAIN) {
      throw changed(description);
    }
    ObjectLayout layout = ObjectLayout.of(description);
    Descriptor local = layout.descriptor();
    boolean isRecord = description.kind() == Kind.RECORD;
    if (written.equals(local)) {
      return isRecord
          ? ofRecord(description, compileRecord(layout))
          : ofPlain(description, layout.fields(), compilePlain(layout));
    }
    int[] places = match(description, local, written);
    if (isRecord) {
      return ofRecord(description, evolveRecord(layout, written, places));
    }
    List<FieldDescription> stored =
        IntStream.of(places)
            .filter(place -> place != DISCARDED)
            .mapToObj(layout.fields()::get)
            .toList();
    return ofPlain(description, stored, evolvePlain(layout, written, places));
  }

  private interface Filler {
    void fill(Object instance, Decoder decoder) throws Throwable;
  }

  private static TypeReader ofRecord(ClassDescription description, TypeReader constructor) {
    boolean hasHooks = description.hasReadHooks();
    return decoder -> {
      int number = decoder.begin();
      Object record = constructor.read(decoder);
      return hasHooks && record != null
          ? decoder.endForeign(number, decoder.hasGaps() ? null : description.finish(record))
          : decoder.end(number, record);
    };
  }

  private static TypeReader ofPlain(
      ClassDescription description, List<FieldDescription> stored, Filler filler) {
    MethodHandle maker = description.maker();
    boolean hasHooks = description.hasReadHooks();
    return decoder -> {
      int number = decoder.begin();
      Object instance = (Object) maker.invokeExact();
      decoder.exists(number, instance);
      filler.fill(instance, decoder);
      return hasHooks
          ? decoder.endForeign(
              number, decoder.hasGaps() ? null : description.finish(instance, stored))
          : decoder.end(number, instance);
    };
  }

  private static TypeReader compileRecord(ObjectLayout layout) {
    MethodHandle[] readers =
        layout.fields().stream().map(f -> Slot.of(f.type()).reader).toArray(MethodHandle[]::new);
    MethodHandle all =
        MethodHandles.permuteArguments(
            MethodHandles.filterArguments(layout.description().maker(), 0, readers),
            methodType(Object.class, Decoder.class),
            new int[readers.length]);
    return decoder -> (Object) all.invokeExact(decoder);
  }

  private static Filler compilePlain(ObjectLayout layout) {
    List<MethodHandle> steps =
        layout.fields().stream()
            .map(f -> MethodHandles.filterArguments(f.setter(), 1, Slot.of(f.type()).reader))
            .toList();
    MethodHandle all =
        ObjectLayout.inSequence(methodType(void.class, Object.class, Decoder.class), steps);
    return (instance, decoder) -> {
      all.invokeExact(instance, decoder);
    };
  }

  private static TypeReader evolveRecord(ObjectLayout layout, Descriptor written, int[] places) {
    @Nullable Object[] zeros =
        layout.fields().stream().map(FieldDescription::defaultValue).toArray();
    return decoder -> {
      @Nullable Object[] components = zeros.clone();
      readFields(decoder, written, places, (value, place) -> components[place] = value);
      return decoder.hasGaps() ? null : layout.description().construct(components);
    };
  }

  private static Filler evolvePlain(ObjectLayout layout, Descriptor written, int[] places) {
    List<FieldDescription> fields = layout.fields();
    return (instance, decoder) ->
        readFields(
            decoder, written, places, (value, place) -> fields.get(place).set(instance, value));
  }

  private static void readFields(
      Decoder decoder, Descriptor written, int[] places, ObjIntConsumer<@Nullable Object> target)
      throws Throwable {
    for (int i = 0; i < places.length; i++) {
      Slot slot = written.fields().get(i).slot();
      if (places[i] == DISCARDED) {
        decoder.discard(slot);
      } else {
        target.accept(slot.readBoxed(decoder), places[i]);
      }
    }
  }

  /** Returns, for each field that was written, its place among this JVM's. */
  private static int[] match(ClassDescription description, Descriptor local, Descriptor written) {
    int[] owners = written.names().stream().mapToInt(local.names()::indexOf).toArray();
    for (int i = 0; i < owners.length; i++) {
      if (owners[i] >= 0 && !written.versions().get(i).equals(local.versions().get(owners[i]))) {
        throw changed(description);
      }
    }
    List<Member> fields = local.fields();
    int[] places = new int[written.fields().size()];
    for (int i = 0; i < places.length; i++) {
      Member field = written.fields().get(i);
      places[i] = fields.indexOf(new Member(owners[field.owner()], field.name(), field.slot()));
      // A field that has changed its type or its class would silently lose its value.
      if (places[i] == DISCARDED && fields.stream().anyMatch(f -> f.name().equals(field.name()))) {
        throw changed(description);
      }
    }
    return places;
  }

  private static MismatchException changed(ClassDescription description) {
    return new MismatchException(
        "it was written by another version of " + description.type().getName(), null);
  }
}
