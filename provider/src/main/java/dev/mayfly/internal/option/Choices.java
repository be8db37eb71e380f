package dev.mayfly.internal.option;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import javax.cache.configuration.CacheEntryListenerConfiguration;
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

  /** A null value is none, and a null origin is the code. */
  private record Choice(@Nullable Object value, @Nullable String origin) implements Serializable {}

  private final EnumMap<Option, Choice> chosen;

  private Choices(EnumMap<Option, Choice> chosen) {
    this.chosen = chosen;
  }

  /** Returns the option's value, which is empty if it is open or none. */
  @SuppressWarnings("unchecked") // Each option has one type, which its few readers know.
  public <T> Optional<T> get(Option option) {
    return Optional.ofNullable(chosen.get(option)).map(choice -> (T) choice.value());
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
    return value.equals(get(option).orElse(null));
  }

  /** Whether the option has a value or is none. */
  public boolean decides(Option option) {
    return chosen.containsKey(option);
  }

  /** Whether a weaker layer's choice for the option has no effect under this one. */
  public boolean overrides(Option option) {
    return option.group().stream().anyMatch(this::decides);
  }

  /** Chooses a value for the option in code, or none for null. */
  public Choices with(Option option, @Nullable Object value) {
    return with(option, value, null);
  }

  /** Chooses a value for the option, or none for null, and notes where that was written. */
  public Choices with(Option option, @Nullable Object value, @Nullable String origin) {
    EnumMap<Option, Choice> changed = chosen.clone();
    changed.put(option, new Choice(value, origin));
    return new Choices(changed);
  }

  /** Leaves the options open. */
  public Choices without(Option... options) {
    EnumMap<Option, Choice> changed = chosen.clone();
    for (Option option : options) {
      changed.remove(option);
    }
    return new Choices(changed);
  }

  /** Fills the groups of options that are open here from a weaker layer. */
  public Choices over(Choices weaker) {
    EnumMap<Option, Choice> merged = weaker.chosen.clone();
    merged.keySet().removeIf(this::overrides);
    merged.putAll(chosen);
    return new Choices(merged);
  }

  /** Returns the key and the place that chose the option, or empty if the code did, or nobody. */
  public Optional<String> origin(Option option) {
    return Optional.ofNullable(chosen.get(option)).map(Choice::origin);
  }

  /** Returns the option and where it was chosen, for a message. */
  public String cite(Option option) {
    return origin(option).orElse(name(option) + " (set in code)");
  }

  /** Returns the name of the setting that gives the option its value in a file. */
  public String name(Option option) {
    return get(option, ExpireAfter.Policy.class)
        .map(policy -> policy.event().toString())
        .orElse(option.toString());
  }

  /** Returns the option's value much as a file would give it. */
  public String text(Option option) {
    if (option == Option.EVICTION) {
      return is(option, false) ? "none" : "auto";
    }
    return get(option).map(Choices::textOf).orElse("none");
  }

  private static String textOf(Object value) {
    if (value instanceof Double fraction) {
      return BigDecimal.valueOf(fraction).movePointRight(2).stripTrailingZeros().toPlainString()
          + "%";
    }
    if (value instanceof Long || value instanceof Boolean || value instanceof Duration) {
      return value.toString();
    }
    if (value instanceof Enum<?> word) {
      return word.name().toLowerCase(Locale.ROOT);
    }
    if (value instanceof ExpireAfter.Policy policy) {
      return Duration.ofMillis(policy.ttlMillis()).toString();
    }
    if (value instanceof List<?> items) {
      return items.stream().map(Choices::textOf).toList().toString();
    }
    if (value instanceof CacheEntryListenerConfiguration<?, ?> listener
        && listener.getCacheEntryListenerFactory() != null) {
      return textOf(listener.getCacheEntryListenerFactory());
    }
    if (value instanceof NamedFactory<?> factory) {
      return factory.type().getTypeName();
    }
    // The application's own toString might show a password.
    return (value instanceof Class<?> type ? type : value.getClass()).getTypeName();
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    chosen.keySet().forEach(option -> text.add(name(option) + "=" + text(option)));
    return text.toString();
  }
}
