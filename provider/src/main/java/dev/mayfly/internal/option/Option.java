package dev.mayfly.internal.option;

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
  NEAR_CACHE_MAX_ENTRIES,
  /** A {@code Duration}, or a {@code Double} that is a fraction of each entry's lifetime. */
  REFRESH_AFTER_WRITE,
  REFRESH_BY,
  JITTER,
  ON_OUTAGE,
  SNAPSHOT,
  BROADCAST,
  /** The type of a built-in codec, or the user's own. */
  CODEC,
  /** A {@code Boolean}, or the {@code Duration} for which a null is kept. */
  CACHE_NULLS;

  /** Beyond this, a lifetime would say little about how long an entry lives. */
  public static final double MAX_JITTER = 0.5;

  /** Returns the options that a choice of this one overrides in a weaker layer. */
  public Set<Option> group() {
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
