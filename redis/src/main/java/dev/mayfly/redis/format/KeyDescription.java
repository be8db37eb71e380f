package dev.mayfly.redis.format;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.Kind;
import dev.mayfly.redis.format.KeyFields.Slot;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Spells out one key, with every piece of text quoted so that no two descriptions run together.
 *
 * <p>A method's {@code judge} says whether the key stays equal with another object in a part's
 * place. It is there below a hand-written {@code equals}, which may look into its parts. Where it
 * is null, the part is compared by its own {@code equals}.
 */
final class KeyDescription {
  private static final int MAX_DEPTH = 32;
  private static final int MAX_LENGTH = 16 << 20;

  /** To judge an element is to compare the whole list, which for long lists would be quadratic. */
  private static final int MAX_JUDGED_ELEMENTS = 16;

  /** What a description needs from its cache. */
  record Tools(
      Function<Object, ?> keyCodec,
      Function<Class<?>, KeyFields> fields,
      Function<Object, String> serialDigest) {}

  private final Tools tools;
  private final StringBuilder text = new StringBuilder(96);
  private @Nullable TransientFields transients;
  private int depth;
  private int identityHashes;
  private boolean coded;
  private boolean renamed;
  private boolean lacksTransient;

  /** Describes a key, or throws {@link UnnameableKey}. */
  KeyDescription(Object key, Tools tools) {
    this.tools = tools;
    add(key, null, null);
  }

  CharSequence text() {
    return text;
  }

  /** Whether the key codec spoke for some part. */
  boolean isCoded() {
    return coded;
  }

  /** Whether release 0.1.0 may have stored this key under another name, or another under this. */
  boolean isRenamed() {
    return renamed || coded;
  }

  /** Whether a transient field that counts is empty, as Java serialization leaves it. */
  boolean lacksTransient() {
    return lacksTransient;
  }

  /** The transient fields that count, if any. */
  @Nullable TransientFields transients() {
    return transients;
  }

  /** Takes {@code arrayType}, the declared type, only where an array is compared by contents. */
  private void add(
      @Nullable Object part, @Nullable Predicate<Object> judge, @Nullable Class<?> arrayType) {
    if (part == null) {
      text.append("null");
    } else if (part instanceof String string) {
      Scalars.quote(string, text);
    } else {
      String scalar = Scalars.toText(part);
      if (scalar != null) {
        text.append(scalar);
      } else if (depth++ > MAX_DEPTH) {
        throw new UnnameableKey(
            part.getClass(),
            "is more than %d levels deep, or part of a cycle".formatted(MAX_DEPTH));
      } else if (text.length() > MAX_LENGTH) {
        throw new UnnameableKey(
            part.getClass(), "follows more than %d characters".formatted(MAX_LENGTH));
      } else {
        addComposite(part, judge, arrayType);
        depth--;
      }
    }
  }

  private void addComposite(
      Object part, @Nullable Predicate<Object> judge, @Nullable Class<?> arrayType) {
    Object code = tools.keyCodec().apply(part);
    if (code != null) {
      coded = true;
      Scalars.quote(code.toString(), text.append("codec"));
    } else if (part instanceof Enum<?> constant) {
      identityHashes++;
      text.append(constant.getDeclaringClass().getName()).append('.').append(constant.name());
    } else if (part instanceof Class<?> type) {
      identityHashes++;
      text.append("class(").append(type.getName()).append(')');
    } else if (arrayType != null && part.getClass().isArray()) {
      addArray(part, judge, arrayType);
    } else if (part instanceof Optional<?> optional) {
      text.append("optional(");
      addElement(optional.orElse(null), null, null);
      text.append(')');
    } else {
      KeyFields fields = tools.fields().apply(part.getClass());
      if (judge == null && (fields.isFrameworkKey || fields.isPlainRecord)) {
        addAllFields(part, fields);
      } else if (!addedContainer(part, fields, judge) && !addedJdkValue(part, fields)) {
        addObject(part, fields, judge);
      }
    }
  }

  private void addArray(Object array, @Nullable Predicate<Object> judge, Class<?> declared) {
    if (array instanceof byte[] bytes) {
      text.append("bytes(").append(Base64.getEncoder().encodeToString(bytes)).append(')');
      return;
    }
    // An int[] does not equal an Integer[]. Only a field's type can tell them apart unaided.
    Class<?> element = array.getClass().getComponentType();
    boolean tagged = element.isPrimitive() && !declared.isArray();
    renamed |= tagged || (!declared.isArray() && Number.class.isAssignableFrom(element));
    text.append(tagged ? element.getName() : "array").append('[');
    int length = Array.getLength(array);
    Class<?> declaredElement = declared.isArray() ? declared.getComponentType() : Object.class;
    for (int i = 0; i < length; i++) {
      text.append(i > 0 ? "," : "");
      if (array instanceof @Nullable Object[] objects) {
        addElement(objects[i], judgeAt(objects, i, judge), declaredElement);
      } else {
        add(Array.get(array, i), null, null);
      }
    }
    text.append(']');
  }

  private boolean addedContainer(Object part, KeyFields fields, @Nullable Predicate<Object> judge) {
    if (!(part instanceof Collection || part instanceof Map || part instanceof Map.Entry)) {
      return false;
    } else if (!fields.equalsByContents(part)) {
      if (part instanceof Map.Entry) {
        return false;
      }
      throw new UnnameableKey(part.getClass(), "is not compared as a list, a set or a map is");
    }
    if (part instanceof List<?> list) {
      addList(list, judge);
    } else if (part instanceof Set<?> set) {
      addUnordered("set[", set);
    } else if (part instanceof Map<?, ?> map) {
      addUnordered("map[", map.entrySet());
    } else {
      var entry = (Map.Entry<?, ?>) part;
      text.append('(');
      addElement(entry.getKey(), null, null);
      text.append('=');
      addElement(entry.getValue(), null, null);
      text.append(')');
    }
    return true;
  }

  private void addList(List<?> list, @Nullable Predicate<Object> judge) {
    @Nullable Object[] elements = list.toArray();
    // The field may be of a type that no other list fits.
    Predicate<Object> byElements =
        judge == null || !judge.test(asList(elements)) ? null : copy -> judge.test(asList(copy));
    text.append('[');
    for (int i = 0; i < elements.length; i++) {
      text.append(i > 0 ? "," : "");
      addElement(elements[i], judgeAt(elements, i, byElements), null);
    }
    text.append(']');
  }

  private static List<?> asList(Object elements) {
    return new ArrayList<>(Arrays.asList((Object[]) elements));
  }

  private static @Nullable Predicate<Object> judgeAt(
      @Nullable Object[] elements, int index, @Nullable Predicate<Object> judge) {
    if (judge == null || elements.length > MAX_JUDGED_ELEMENTS) {
      return null;
    }
    return element -> {
      @Nullable Object[] changed = elements.clone();
      changed[index] = element;
      return judge.test(changed);
    };
  }

  private void addUnordered(String opening, Collection<?> elements) {
    int start = text.length();
    List<String> described = new ArrayList<>(elements.size());
    for (Object element : elements) {
      int from = text.length();
      addElement(element, null, null);
      described.add(text.substring(from));
    }
    described.sort(null);
    text.setLength(start);
    text.append(opening).append(String.join(",", described)).append(']');
  }

  private void addElement(
      @Nullable Object element, @Nullable Predicate<Object> judge, @Nullable Class<?> arrayType) {
    try {
      add(element, judge, arrayType);
    } catch (UnnameableKey e) {
      throw e.within("[]");
    }
  }

  private boolean addedJdkValue(Object part, KeyFields fields) {
    if (fields.description.isOpen()) {
      return false;
    }
    String known = JdkKeys.textOf(part, fields.equalsOwner);
    if (known == null && JdkKeys.hasCanonicalSerialForm(part)) {
      known = "serialized(" + tools.serialDigest().apply(part) + ")";
    } else if (known == null) {
      known = JdkKeys.essenceOf(part);
      renamed |= known != null;
    }
    if (known != null) {
      text.append(known);
    }
    return known != null;
  }

  private void addAllFields(Object part, KeyFields fields) {
    text.append(fields.type().getName()).append('(');
    String separator = "";
    for (Slot slot : fields.persistent) {
      text.append(separator);
      addField(slot, slot.field().get(part), null, fields.isFrameworkKey);
      separator = ",";
    }
    text.append(')');
  }

  private void addField(
      Slot slot, @Nullable Object value, @Nullable Predicate<Object> judge, boolean takesArrays) {
    try {
      add(value, judge, takesArrays ? slot.field().type() : null);
    } catch (UnnameableKey e) {
      throw e.within("." + slot.field().name());
    }
  }

  private void addObject(Object part, KeyFields fields, @Nullable Predicate<Object> given) {
    Predicate<Object> judge = given != null ? given : part::equals;
    ClassDescription type = fields.description;
    Object target = targetOf(part, type, judge);
    if (target != null) {
      renamed = true;
      add(target, given, null);
      return;
    }
    EqualityProbe probe = probeOf(part, fields, judge);
    if (probe != null) {
      renamed |= probe.fields() != fields;
      addReduced(part, probe);
      return;
    }
    Field holder = type.constantOf(part);
    if (holder == null) {
      throw UnnameableKey.withoutEqualCopy(type);
    }
    renamed = true;
    identityHashes++;
    text.append("constant(").append(holder.getDeclaringClass().getName());
    text.append('.').append(holder.getName()).append(')');
  }

  /** Returns the equal object that a proxy stands for, if it is one. */
  private static @Nullable Object targetOf(
      Object part, ClassDescription type, Predicate<Object> judge) {
    // Hibernate's proxy loads its entity for equals, and not for writeReplace.
    if (!type.hasWriteReplace() || !judge.test(part)) {
      return null;
    }
    Object target = type.replace(part);
    return target != null
            && target.getClass() != type.type()
            && EqualityProbe.holds(() -> judge.test(target))
        ? target
        : null;
  }

  /** Prefers the class that declares {@code equals}, whose instances a subclass's may equal. */
  private @Nullable EqualityProbe probeOf(Object part, KeyFields fields, Predicate<Object> judge) {
    Class<?> owner = fields.equalsOwner;
    if (!fields.description.isOpen() || fields.description.kind() == Kind.NOT_DATA) {
      return null;
    } else if (owner != fields.type()
        && owner != Object.class
        && !Modifier.isAbstract(owner.getModifiers())) {
      EqualityProbe asOwner = EqualityProbe.of(tools.fields().apply(owner), part, judge);
      if (asOwner != null) {
        return asOwner;
      }
    }
    return EqualityProbe.of(fields, part, judge);
  }

  private void addReduced(Object part, EqualityProbe probe) {
    KeyFields fields = probe.fields();
    probe.reduce();
    renamed |= probe.ignoresSomething() || !fields.transients.isEmpty();
    int hashesBefore = identityHashes;
    text.append(fields.type().getName()).append('(');
    String separator = "";
    for (Slot slot : fields.persistent) {
      text.append(separator);
      addReducedField(probe, slot);
      separator = ",";
    }
    for (Slot slot : probe.countingTransients()) {
      text.append(';').append(slot.field().name()).append('=');
      addReducedField(probe, slot);
      noteTransient(part, slot, fields.description);
    }
    text.append(')');
    if (identityHashes > hashesBefore) {
      requireNoHash(probe, fields.persistent);
      requireNoHash(probe, probe.countingTransients());
    }
  }

  private void addReducedField(EqualityProbe probe, Slot slot) {
    addField(slot, probe.valueOf(slot), value -> probe.accepts(slot, value), true);
  }

  private void noteTransient(Object owner, Slot slot, ClassDescription type) {
    Object value = slot.field().get(owner);
    lacksTransient |= Objects.equals(slot.zero(), value) && !type.hasReadObject();
    if (transients == null) {
      transients = new TransientFields();
    }
    transients.add(owner, slot.field(), value);
  }

  private static void requireNoHash(EqualityProbe probe, List<Slot> slots) {
    for (Slot slot : slots) {
      if (slot.mayBeHash() && !Objects.equals(probe.valueOf(slot), 0)) {
        throw new UnnameableKey(
                int.class, "is compared, but the hash of an enum or a class differs between JVMs")
            .within("." + slot.field().name());
      }
    }
  }
}
