package dev.mayfly.internal.config;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** One thing that can be chosen for a cache, in code or in a file. */
public enum Option {
  KEY_TYPE,
  VALUE_TYPE,
  STORE_BY_VALUE,
  STATISTICS,
  MANAGEMENT,
  LOADER,
  READ_THROUGH,
  WRITER,
  WRITE_THROUGH,
  LISTENERS,
  EXPIRY_POLICY,
  LIFETIME,
  MAX_ENTRIES,
  MAX_WEIGHT,
  WEIGHER,
  EVICTION,
  STORE,
  NEAR_CACHE_MAX_ENTRIES;

  /** Returns the options that a choice of this one overrides in a weaker layer. */
  Set<Option> group() {
    return switch (this) {
      case EXPIRY_POLICY, LIFETIME -> EnumSet.of(EXPIRY_POLICY, LIFETIME);
      case MAX_ENTRIES, MAX_WEIGHT -> EnumSet.of(MAX_ENTRIES, MAX_WEIGHT);
      default -> EnumSet.of(this);
    };
  }

  /** Returns the option's name in a file. */
  @Override
  public String toString() {
    return this == NEAR_CACHE_MAX_ENTRIES
        ? "near-cache.max-entries"
        : name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
