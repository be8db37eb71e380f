package dev.mayfly.contract;

import static java.time.Duration.ofHours;
import static java.util.concurrent.TimeUnit.HOURS;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.testing.FunctionalPolicy;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The configurations that the table runs on, which between them take every path to a store. */
public enum Setup {
  ETERNAL(Policy.ETERNAL),
  EXPIRE_AFTER_CREATE(Policy.CREATE),
  EXPIRE_AFTER_WRITE(Policy.WRITE),
  EXPIRE_AFTER_ACCESS(Policy.ACCESS),
  LIFETIME_FUNCTION(Policy.FUNCTION),
  CUSTOM_POLICY(Policy.CUSTOM),
  LOADER_AND_WRITER(Policy.ACCESS, Feature.SOURCE),
  SYNCHRONOUS_LISTENER(Policy.CREATE, Feature.SYNCHRONOUS),
  ASYNCHRONOUS_LISTENER(Policy.ACCESS, Feature.ASYNCHRONOUS),
  EVERY_CALLBACK(Policy.CUSTOM, Feature.SOURCE, Feature.SYNCHRONOUS),
  TAGGED_WITH_REFRESH(Policy.WRITE, Feature.TAGGED, Feature.REFRESH),
  BY_REFERENCE(Policy.ACCESS, Feature.BY_REFERENCE),
  BY_REFERENCE_WITH_EVERY_CALLBACK(
      Policy.CUSTOM, Feature.BY_REFERENCE, Feature.SOURCE, Feature.SYNCHRONOUS),
  BOUNDED(Policy.WRITE, Feature.MAX_ENTRIES),
  WEIGHTED(Policy.ACCESS, Feature.MAX_WEIGHT, Feature.SYNCHRONOUS),
  FULL_AT_ONE_ENTRY(Policy.WRITE, Feature.NO_EVICTION, Feature.SOURCE);

  enum Feature {
    SOURCE,
    SYNCHRONOUS,
    ASYNCHRONOUS,
    TAGGED,
    /** Nothing becomes due during a trial. */
    REFRESH,
    BY_REFERENCE,
    MAX_ENTRIES,
    MAX_WEIGHT,
    NO_EVICTION
  }

  enum Policy {
    ETERNAL,
    CREATE,
    WRITE,
    ACCESS,
    FUNCTION,
    CUSTOM
  }

  final Policy policy;

  @SuppressWarnings("ImmutableEnumChecker") // From Set.of.
  private final Set<Feature> features;

  Setup(Policy policy, Feature... features) {
    this.policy = policy;
    this.features = Set.of(features);
  }

  /** Whether it stores by reference or has a bound, as only a cache on the heap can. */
  public boolean needsHeap() {
    return has(Feature.BY_REFERENCE)
        || has(Feature.MAX_ENTRIES)
        || has(Feature.MAX_WEIGHT)
        || has(Feature.NO_EVICTION);
  }

  boolean has(Feature feature) {
    return features.contains(feature);
  }

  /** Returns the lifetime after a "create", "update" or "access", or null for no change. */
  Duration lifetimeAfter(String occasion) {
    Duration hour = ofHours(1);
    Map<String, Duration> lifetimes =
        switch (policy) {
          case ETERNAL -> Map.of();
          case CREATE -> Map.of("create", hour);
          case WRITE, FUNCTION -> Map.of("create", hour, "update", hour);
          case ACCESS -> Map.of("create", hour, "update", hour, "access", hour);
          case CUSTOM -> Map.of("create", hour, "update", ofHours(2), "access", ofHours(3));
        };
    return lifetimes.get(occasion);
  }

  /** Returns all but the source and listener. A custom policy tells {@code asked} of each call. */
  MayflyConfiguration<String, Long> configuration(Consumer<String> asked) {
    var base =
        MayflyConfiguration.of(String.class, Long.class)
            .withStatistics(true)
            .withStoreByValue(!has(Feature.BY_REFERENCE));
    if (has(Feature.MAX_ENTRIES)) {
      base = base.withMaxEntries(10);
    } else if (has(Feature.MAX_WEIGHT)) {
      base = base.withMaxWeight(100, (key, value) -> value.intValue());
    } else if (has(Feature.NO_EVICTION)) {
      base = base.withMaxEntries(1).withEviction(false);
    }
    if (has(Feature.REFRESH)) {
      base = base.withRefreshAfterFraction(0.9);
    }
    Duration ttl = lifetimeAfter("create");
    return switch (policy) {
      case ETERNAL -> base;
      case CREATE -> base.withExpireAfterCreate(ttl);
      case WRITE -> base.withExpireAfterWrite(ttl);
      case ACCESS -> base.withExpireAfterAccess(ttl);
      case FUNCTION -> base.withLifetime((key, value) -> Lifetime.of(ttl));
      case CUSTOM ->
          base.withExpiryPolicy(() -> new FunctionalPolicy(occasion -> answer(occasion, asked)));
    };
  }

  private javax.cache.expiry.Duration answer(String occasion, Consumer<String> asked) {
    asked.accept(occasion);
    return new javax.cache.expiry.Duration(HOURS, lifetimeAfter(occasion).toHours());
  }
}
