package dev.mayfly.internal.config;

import dev.mayfly.internal.option.Choices;
import dev.mayfly.internal.option.Option;
import java.util.stream.Stream;

/** The four layers from which one cache takes its choices, the strongest first. */
record Layers(String name, Choices exact, Choices pattern, Choices code, Choices defaults) {
  Layers withoutDefaults() {
    return new Layers(name, exact, pattern, code, Choices.OPEN);
  }

  /** Takes each choice from the strongest layer that has it. */
  Choices merged() {
    return exact.over(protection()).over(pattern).over(code).over(defaults);
  }

  /** Hibernate serves stale query results if it loses an update timestamp or reads an old one. */
  private Choices protection() {
    if (!HibernateRegions.holdsTimestamps(name)) {
      return Choices.OPEN;
    }
    String origin = "the rule for Hibernate's update timestamps";
    return Choices.OPEN
        .with(Option.MAX_ENTRIES, null, origin)
        .with(Option.EXPIRY_POLICY, null, origin)
        .with(Option.NEAR_CACHE_MAX_ENTRIES, null, origin)
        .with(
            Option.EVICTION, exact.has(Option.MAX_ENTRIES) || exact.has(Option.MAX_WEIGHT), origin);
  }

  /**
   * Whether the option's value was chosen for this cache and not just inherited. A pattern's value
   * counts if that pattern also picks the store.
   */
  boolean isOwn(Option option) {
    if (exact.overrides(option)) {
      return true;
    }
    if (protection().overrides(option)) {
      return false;
    }
    if (pattern.overrides(option)) {
      return pattern.overrides(Option.STORE) && !exact.overrides(Option.STORE);
    }
    return code.overrides(option);
  }

  /** Whether {@code option} comes from a weaker layer than {@code other} does. */
  boolean isWeaker(Option option, Option other) {
    return Stream.of(exact, pattern, code, defaults)
        .takeWhile(layer -> !layer.overrides(option))
        .anyMatch(layer -> layer.overrides(other));
  }
}
