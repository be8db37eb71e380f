package dev.mayfly.redis.format;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.FieldDescription;
import dev.mayfly.internal.classes.Kind;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.AbstractMap.SimpleEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What naming needs to know of a class, whichever instance is the key. */
final class KeyFields {
  /** Their {@code equals} compares each field but a stored hash, and arrays by their contents. */
  private static final Set<String> FRAMEWORK_KEYS =
      Set.of(
          "dev.mayfly.cdi.ArgumentsKey",
          "org.hibernate.cache.internal.BasicCacheKeyImplementation",
          "org.hibernate.cache.internal.CacheKeyImplementation",
          "org.hibernate.cache.internal.NaturalIdCacheKey",
          "org.hibernate.cache.spi.QueryKey",
          "org.hibernate.query.internal.QueryParameterBindingsImpl$ParameterBindingsMementoImpl",
          "org.springframework.cache.interceptor.SimpleKey",
          "org.springframework.data.domain.PageRequest",
          "org.springframework.data.domain.Sort",
          "org.springframework.data.domain.Sort$Order");

  /**
   * One field.
   *
   * @param index its place in {@link ClassDescription#fields}
   * @param zero what it holds before it is set
   * @param sample something else that it can hold, if that is easy to make
   * @param mayBeHash whether it looks like a stored hash code
   */
  record Slot(
      FieldDescription field,
      int index,
      @Nullable Object zero,
      @Nullable Object sample,
      boolean mayBeHash) {}

  final ClassDescription description;

  /** The class that declares its {@code equals}. */
  final Class<?> equalsOwner;

  final boolean isFrameworkKey;

  /** Whether it is a record whose {@code equals} the compiler wrote. */
  final boolean isPlainRecord;

  /** The fields that are not transient, in the order of a name: a subclass's first, by name. */
  final List<Slot> persistent;

  final List<Slot> transients;

  KeyFields(Class<?> type) {
    description = ClassDescription.of(type);
    Method equals = equalsOf(type);
    equalsOwner = equals.getDeclaringClass();
    isFrameworkKey = description.isOpen() && FRAMEWORK_KEYS.contains(type.getName());
    isPlainRecord = description.kind() == Kind.RECORD && Modifier.isFinal(equals.getModifiers());

    List<FieldDescription> fields = description.fields();
    List<Slot> slots =
        IntStream.range(0, fields.size())
            .mapToObj(index -> slotOf(fields.get(index), index))
            .filter(slot -> !(isFrameworkKey && slot.mayBeHash()))
            .sorted(
                comparingInt((Slot slot) -> -depthOf(slot.field().declaringClass()))
                    .thenComparing(comparing(slot -> slot.field().name())))
            .toList();
    persistent = slots.stream().filter(slot -> !slot.field().isTransient()).toList();
    transients = slots.stream().filter(slot -> slot.field().isTransient()).toList();
  }

  Class<?> type() {
    return description.type();
  }

  /** Whether a collection keeps its interface's contract, by which only its contents count. */
  boolean equalsByContents(Object part) {
    if (equalsOwner.getClassLoader() == null) {
      return equalsOwner != Object.class && equalsOwner != IdentityHashMap.class;
    } else if (!description.isOpen() && !description.fields().isEmpty()) {
      return false; // It extends a collection of the JDK with fields and an equals of its own.
    } else if (part instanceof List<?> list) {
      return part.equals(new ArrayList<>(list));
    } else if (part instanceof Set<?> set) {
      return part.equals(new HashSet<>(set));
    } else if (part instanceof Map<?, ?> map) {
      return part.equals(new HashMap<>(map));
    }
    return part instanceof Map.Entry<?, ?> entry && part.equals(new SimpleEntry<>(entry));
  }

  private static Slot slotOf(FieldDescription field, int index) {
    Class<?> type = field.type();
    boolean mayBeHash = type == int.class && field.name().toLowerCase(Locale.ROOT).contains("hash");
    return new Slot(field, index, Variants.zeroOf(type), Variants.sampleOf(type), mayBeHash);
  }

  private static int depthOf(@Nullable Class<?> type) {
    return type == null ? 0 : 1 + depthOf(type.getSuperclass());
  }

  private static Method equalsOf(Class<?> type) {
    try {
      return type.getMethod("equals", Object.class);
    } catch (NoSuchMethodException e) {
      throw new AssertionError("Every object has equals", e);
    }
  }
}
