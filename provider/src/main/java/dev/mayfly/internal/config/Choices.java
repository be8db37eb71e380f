package dev.mayfly.internal.config;

import java.io.Serializable;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What one layer, such as the code or a section of a file, has chosen for a cache. Immutable.
 *
 * <p>An option is open, which lets a weaker layer fill it, or has a value, or is chosen to be none,
 * which is how a cache gets rid of a bound that it would inherit.
 */
public final class Choices implements Serializable {
  private static final long serialVersionUID = 1;

  /** Leaves every option open. */
  public static final Choices OPEN = new Choices(new EnumMap<>(Option.class));

  private enum None {
    NONE
  }

  private final EnumMap<Option, Object> values;

  private Choices(EnumMap<Option, Object> values) {
    this.values = values;
  }

  /** Returns the option's value, which is empty if it is open or none. */
  @SuppressWarnings("unchecked") // Each option has one type, which its few readers know.
  public <T> Optional<T> get(Option option) {
    Object value = values.get(option);
    return value == None.NONE ? Optional.empty() : Optional.ofNullable((T) value);
  }

  /** Whether the option has a value. */
  public boolean has(Option option) {
    return get(option).isPresent();
  }

  /** Whether the option has the given value. */
  boolean is(Option option, Object value) {
    return value.equals(values.get(option));
  }

  /** Whether the option has a value or is none. */
  boolean decides(Option option) {
    return values.containsKey(option);
  }

  /** Chooses a value for the option, or none for null. */
  public Choices with(Option option, @Nullable Object value) {
    EnumMap<Option, Object> changed = values.clone();
    changed.put(option, value == null ? None.NONE : value);
    return new Choices(changed);
  }

  /** Leaves the options open. */
  public Choices without(Option... options) {
    EnumMap<Option, Object> changed = values.clone();
    for (Option option : options) {
      changed.remove(option);
    }
    return new Choices(changed);
  }

  /** Fills the groups of options that are open here from a weaker layer. */
  Choices over(Choices weaker) {
    EnumMap<Option, Object> merged = weaker.values.clone();
    values.keySet().forEach(option -> merged.keySet().removeAll(option.group()));
    merged.putAll(values);
    return new Choices(merged);
  }

  /** Returns the choices much as a file would give them. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    values.forEach((option, value) -> text.add(describe(option, value)));
    return text.toString();
  }

  private static String describe(Option option, Object value) {
    if (value instanceof Class<?> type) {
      return option + "=" + type.getTypeName();
    }
    if (value instanceof Enum<?> word) {
      return option + "=" + word.name().toLowerCase(Locale.ROOT);
    }
    if (option == Option.EVICTION) {
      return option + "=" + (value.equals(true) ? "auto" : Values.NONE);
    }
    return value instanceof ExpireAfter.Policy ? value.toString() : option + "=" + value;
  }
}
