package dev.mayfly.internal.config;

import dev.mayfly.MayflyConfiguration.CodecType;
import dev.mayfly.MayflyConfiguration.OnOutage;
import dev.mayfly.MayflyConfiguration.RefreshBy;
import dev.mayfly.MayflyConfiguration.StoreType;
import dev.mayfly.ValueCodec;
import dev.mayfly.internal.option.Choices;
import dev.mayfly.internal.option.ExpireAfter;
import dev.mayfly.internal.option.Option;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;
import java.util.stream.Stream;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.Factory;
import javax.cache.event.CacheEntryEventFilter;
import javax.cache.event.CacheEntryListener;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;
import org.jspecify.annotations.Nullable;

/** Turns the settings that one source has for one cache, pattern or the defaults into choices. */
final class SectionParser {
  static final List<String> NAMES =
      Stream.concat(Arrays.stream(ExpireAfter.values()), Arrays.stream(Option.values()))
          .map(Object::toString)
          .toList();

  private static final List<String> LISTENER_FIELDS =
      List.of("class", "filter", "synchronous", "old-value-required");

  private final UserClasses classes;

  SectionParser(UserClasses classes) {
    this.classes = classes;
  }

  Choices parse(Collection<Setting> settings) {
    Choices choices = Choices.OPEN;
    for (Setting setting : settings) {
      Option option = optionFor(setting.name());
      Object value = value(option, setting);
      if (value == null && choices.has(option)) {
        continue; // expire-after-write = none takes nothing from expire-after-access beside it.
      }
      Option rival = rivalOf(option);
      if (value != null && choices.has(rival)) {
        throw setting
            .first()
            .problem("conflicts with " + choices.cite(rival) + ". " + hint(option));
      }
      choices = choices.with(option, value, setting.first().citation());
    }
    return choices;
  }

  /** Returns the option that may not have a value already when this one gets its own. */
  private static Option rivalOf(Option option) {
    return switch (option) {
      case MAX_ENTRIES -> Option.MAX_WEIGHT;
      case MAX_WEIGHT -> Option.MAX_ENTRIES;
      default -> option;
    };
  }

  private static String hint(Option option) {
    return option == Option.EXPIRY_POLICY
        ? "An entry has one deadline, so keep one of them."
        : "A cache has one bound, so keep one of them.";
  }

  private @Nullable Object value(Option option, Setting setting) {
    return switch (option) {
      case STORE_BY_VALUE,
          STATISTICS,
          MANAGEMENT,
          READ_THROUGH,
          WRITE_THROUGH,
          SNAPSHOT,
          BROADCAST ->
          Values.flag(setting.value());
      case EVICTION -> Values.word(setting.value(), "auto", Values.NONE).equals("auto");
      case STORE -> Values.constant(setting.value(), StoreType.class);
      case REFRESH_BY -> unlessNone(setting, value -> Values.constant(value, RefreshBy.class));
      case ON_OUTAGE -> unlessNone(setting, value -> Values.constant(value, OnOutage.class));
      case REFRESH_AFTER_WRITE -> unlessNone(setting, SectionParser::refreshAge);
      case JITTER -> unlessNone(setting, SectionParser::jitter);
      case CACHE_NULLS -> cacheNulls(setting.value());
      case CODEC -> unlessNone(setting, this::codec);
      case LISTENERS -> setting.items().stream().map(this::listener).toList();
      case KEY_TYPE, VALUE_TYPE -> unlessNone(setting, classes::type);
      case LOADER -> unlessNone(setting, value -> classes.factory(value, CacheLoader.class));
      case WRITER -> unlessNone(setting, value -> classes.factory(value, CacheWriter.class));
      case LIFETIME -> unlessNone(setting, value -> classes.instance(value, BiFunction.class));
      case WEIGHER -> unlessNone(setting, value -> classes.instance(value, ToIntBiFunction.class));
      case EXPIRY_POLICY -> unlessNone(setting, value -> policy(setting.name(), value));
      case MAX_WEIGHT -> unlessNone(setting, Values::size);
      case MAX_ENTRIES, NEAR_CACHE_MAX_ENTRIES ->
          unlessNone(
              setting,
              value ->
                  Values.whole(
                      value,
                      1,
                      Long.MAX_VALUE,
                      "a positive whole number such as 10000 or 10_000, or none"));
    };
  }

  private static @Nullable Object unlessNone(Setting setting, Function<Assignment, Object> parser) {
    return Values.isNone(setting.value()) ? null : parser.apply(setting.value());
  }

  private static Object refreshAge(Assignment value) {
    if (!value.text().endsWith("%")) {
      return Values.duration(value);
    }
    return Values.fraction(
        value,
        fraction -> fraction > 0 && fraction < 1,
        "a share of the lifetime above 0% and below 100%, or a duration such as 8m");
  }

  private static double jitter(Assignment value) {
    return Values.fraction(
        value, fraction -> fraction <= Option.MAX_JITTER, "a percentage from 0% to 50%");
  }

  private static Object cacheNulls(Assignment value) {
    if (value.text().chars().anyMatch(Character::isDigit)) {
      return Values.duration(value);
    }
    return Values.asFlag(value)
        .orElseThrow(() -> value.mustBe("true, false, or a lifetime for nulls such as 30s"));
  }

  private Object codec(Assignment value) {
    if (value.text().contains(".")) {
      return classes.instance(value, ValueCodec.class);
    }
    return Values.asConstant(value, CodecType.class)
        .orElseThrow(
            () -> value.mustBe("binary, json, java, or the full name of a class of ValueCodec"));
  }

  private Factory<ExpiryPolicy> policy(String name, Assignment value) {
    for (ExpireAfter event : ExpireAfter.values()) {
      if (event.toString().equals(name)) {
        return event.policy(Values.duration(value));
      }
    }
    return classes.factory(value, ExpiryPolicy.class);
  }

  /** The names that are no option's own are the three that start with expire-after. */
  private static Option optionFor(String name) {
    return Arrays.stream(Option.values())
        .filter(option -> option.toString().equals(name))
        .findFirst()
        .orElse(Option.EXPIRY_POLICY);
  }

  private Listener listener(Map<String, Assignment> fields) {
    fields.forEach(
        (field, assignment) -> {
          if (!field.equals(Setting.PLAIN) && !LISTENER_FIELDS.contains(field)) {
            throw Outline.misspelt(assignment, field, LISTENER_FIELDS);
          }
        });
    Assignment type = fields.getOrDefault("class", fields.get(Setting.PLAIN));
    if (type == null) {
      throw fields.values().iterator().next().problem("belongs to a listener without a 'class'.");
    }
    Assignment filter = fields.get("filter");
    Assignment synchronous = fields.get("synchronous");
    Assignment oldValue = fields.get("old-value-required");
    return new Listener(
        classes.factory(type, CacheEntryListener.class),
        filter == null || Values.isNone(filter)
            ? null
            : classes.factory(filter, CacheEntryEventFilter.class),
        synchronous != null && Values.flag(synchronous),
        oldValue == null || Values.flag(oldValue));
  }

  /** JCache's own implementation is mutable, and all caches of a section share this one. */
  @SuppressWarnings("unchecked") // A file cannot say for which types its classes are meant.
  private record Listener(
      Factory<?> listener,
      @Nullable Factory<?> filter,
      boolean synchronous,
      boolean oldValueRequired)
      implements CacheEntryListenerConfiguration<Object, Object> {
    @Override
    public Factory<CacheEntryListener<? super Object, ? super Object>>
        getCacheEntryListenerFactory() {
      return (Factory<CacheEntryListener<? super Object, ? super Object>>) listener;
    }

    @Override
    public @Nullable Factory<CacheEntryEventFilter<? super Object, ? super Object>>
        getCacheEntryEventFilterFactory() {
      return (Factory<CacheEntryEventFilter<? super Object, ? super Object>>) filter;
    }

    @Override
    public boolean isSynchronous() {
      return synchronous;
    }

    @Override
    public boolean isOldValueRequired() {
      return oldValueRequired;
    }
  }
}
