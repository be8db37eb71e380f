package dev.mayfly.internal.option;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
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

  /** Returns the value of an option that takes several types, if it has this one. */
  public <T> Optional<T> get(Option option, Class<T> type) {
    return get(option).filter(type::isInstance).map(type::cast);
  }

  /** Whether the option has a value. */
  public boolean has(Option option) {
    return get(option).isPresent();
  }

  /** Whether the option has the given value. */
  public boolean is(Option option, Object value) {
    return value.equals(values.get(option));
  }

  /** Whether the option has a value or is none. */
  public boolean decides(Option option) {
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
  public Choices over(Choices weaker) {
    EnumMap<Option, Object> merged = weaker.values.clone();
    values.keySet().forEach(option -> merged.keySet().removeAll(option.group()));
    merged.putAll(values);
    return new Choices(merged);
  }

  /** Returns the option's value much as a file would give it, or empty if it is open. */
  public Optional<String> text(Option option) {
    return Optional.ofNullable(values.get(option)).map(value -> text(option, value));
  }

  private static String text(Option option, Object value) {
    if (value instanceof Class<?> type) {
      return type.getTypeName();
    }
    if (value instanceof Enum<?> word) {
      return word.name().toLowerCase(Locale.ROOT);
    }
    if (value instanceof Double fraction) {
      return BigDecimal.valueOf(fraction).movePointRight(2).stripTrailingZeros().toPlainString()
          + "%";
    }
    if (value instanceof ExpireAfter.Policy policy) {
      return Duration.ofMillis(policy.ttlMillis()).toString();
    }
    if (option == Option.EVICTION) {
      return value.equals(true) ? "auto" : "none";
    }
    return value.toString();
  }

  /** Returns the name of the setting that gives the option its value in a file. */
  public String name(Option option) {
    return values.get(option) instanceof ExpireAfter.Policy policy
        ? policy.event().toString()
        : option.toString();
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    values.forEach((option, value) -> text.add(name(option) + "=" + text(option, value)));
    return text.toString();
  }
}
