package dev.mayfly.internal.config;

import dev.mayfly.MayflyConfiguration.StoreType;
import dev.mayfly.internal.option.Choices;
import dev.mayfly.internal.option.ExpireAfter;
import dev.mayfly.internal.option.Option;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.cache.CacheException;

/** Works out one cache's choices from its four layers, and refuses those that contradict. */
final class Resolution {
  private final Layers layers;
  private final Choices all;

  Resolution(Layers layers) {
    this.layers = layers;
    all = layers.merged();
  }

  /** Whether only {@code defaults} ask for Redis, which cannot hold this cache's references. */
  boolean staysOnHeap() {
    Choices specific = layers.withoutDefaults().merged();
    return all.is(Option.STORE, StoreType.REDIS)
        && !specific.decides(Option.STORE)
        && specific.is(Option.STORE_BY_VALUE, false);
  }

  /**
   * Returns the start of a message on what put the cache on Redis, or empty if it is on the heap.
   */
  Optional<String> whyOnRedis() {
    return all.is(Option.STORE, StoreType.REDIS) && !staysOnHeap()
        ? Optional.of("Cache '" + layers.name() + "' is on Redis by " + all.cite(Option.STORE))
        : Optional.empty();
  }

  Choices choices() {
    Choices placed =
        whyOnRedis().isPresent() ? onRedis() : withHibernatesNeeds(withSnapshot(onHeap()));
    return withListeners(
        withType(withType(withRefresh(placed), Option.KEY_TYPE), Option.VALUE_TYPE));
  }

  /** Applies only those rules that no choice of the code's could satisfy later. */
  Choices choicesWhateverTheCode() {
    return withRefresh(withSnapshot(all));
  }

  private Choices onHeap() {
    Choices choices = all;
    if (layers.isOwn(Option.NEAR_CACHE_MAX_ENTRIES)
        && choices.has(Option.NEAR_CACHE_MAX_ENTRIES)
        && !choices.decides(Option.STORE)) {
      throw problem(
          "has %s, but is not on Redis. Set store = redis, or bound it with max-entries."
              .formatted(all.cite(Option.NEAR_CACHE_MAX_ENTRIES)));
    }
    if (layers.exact().has(Option.WEIGHER)
        && !choices.decides(Option.MAX_WEIGHT)
        && !choices.decides(Option.MAX_ENTRIES)) {
      throw problem("has %s, but no max-weight. Set one.".formatted(all.cite(Option.WEIGHER)));
    }
    if (!choices.has(Option.MAX_WEIGHT)) {
      choices = choices.without(Option.WEIGHER);
    }
    if (staysOnHeap()) {
      choices = choices.with(Option.STORE, StoreType.HEAP, all.cite(Option.STORE_BY_VALUE));
    }
    return choices.without(Option.NEAR_CACHE_MAX_ENTRIES);
  }

  private Choices onRedis() {
    Choices choices = all;
    refuseOnRedis(
        Option.STORE_BY_VALUE,
        choices.is(Option.STORE_BY_VALUE, false),
        "a server holds copies, not references. Set store-by-value = true");
    for (Option bound : Option.MAX_ENTRIES.group()) {
      refuseOnRedis(
          bound,
          choices.has(bound),
          "only the server's maxmemory bounds it. Set " + bound + " = none");
    }
    refuseOnRedis(
        Option.EVICTION,
        choices.is(Option.EVICTION, false),
        "only the server's maxmemory-policy decides what is evicted. Set eviction = auto");
    refuseOnRedis(
        Option.SNAPSHOT,
        choices.is(Option.SNAPSHOT, true),
        "its entries outlive a restart on the server. Set snapshot = false");
    refuseOnRedis(
        Option.BROADCAST,
        choices.is(Option.BROADCAST, true),
        "all instances share its entries already. Set broadcast = false");
    return choices.without(
        Option.SNAPSHOT,
        Option.BROADCAST,
        Option.STORE_BY_VALUE,
        Option.MAX_ENTRIES,
        Option.MAX_WEIGHT,
        Option.WEIGHER,
        Option.EVICTION);
  }

  private void refuseOnRedis(Option option, boolean heapOnly, String reason) {
    if (heapOnly && layers.isOwn(option)) {
      throw problem(
          "is on Redis by %s, which cannot honour %s: %s for this cache, or store = heap."
              .formatted(all.cite(Option.STORE), all.cite(option), reason));
    }
  }

  /** An inherited snapshot gives way where it could bring back stale data. Broadcast never does. */
  private Choices withSnapshot(Choices choices) {
    if (choices.is(Option.SNAPSHOT, true) && choices.is(Option.BROADCAST, true)) {
      if (!layers.isWeaker(Option.SNAPSHOT, Option.BROADCAST)) {
        throw problem(
            ("has both %s and %s, but a snapshot would bring back what other instances changed"
                    + " meanwhile. Set one of them to false for this cache.")
                .formatted(all.cite(Option.SNAPSHOT), all.cite(Option.BROADCAST)));
      }
      return choices.without(Option.SNAPSHOT);
    }
    return choices;
  }

  private Choices withHibernatesNeeds(Choices choices) {
    boolean holdsTimestamps = HibernateRegions.holdsTimestamps(layers.name());
    if (holdsTimestamps && choices.is(Option.BROADCAST, true)) {
      throw problem(
          ("holds Hibernate's update timestamps, which %s would drop, so that queries return stale"
                  + " results. Set store = redis for it, or turn the query cache off.")
              .formatted(all.cite(Option.BROADCAST)));
    }
    if (choices.is(Option.SNAPSHOT, true) && (holdsTimestamps || HibernateRegions.isOpeningOne())) {
      if (layers.isOwn(Option.SNAPSHOT)) {
        throw problem(
            ("is a region of Hibernate's, so %s would bring back rows that have changed"
                    + " meanwhile. Set snapshot = false for this cache.")
                .formatted(all.cite(Option.SNAPSHOT)));
      }
      return choices.without(Option.SNAPSHOT);
    }
    return choices;
  }

  /** An inherited refresh does not apply to a cache that has chosen a shorter lifetime. */
  private Choices withRefresh(Choices choices) {
    Optional<Duration> age = choices.get(Option.REFRESH_AFTER_WRITE, Duration.class);
    Optional<Duration> lifetime = fixedLifetime(choices);
    if (age.isEmpty() || lifetime.isEmpty() || age.get().compareTo(lifetime.get()) < 0) {
      return choices;
    }
    if (!layers.isWeaker(Option.REFRESH_AFTER_WRITE, Option.EXPIRY_POLICY)) {
      throw problem(
          ("would never refresh: %s is %s, which is not shorter than the lifetime of %s from %s."
                  + " Refresh sooner, for example at 80%%, or lengthen the lifetime.")
              .formatted(
                  all.cite(Option.REFRESH_AFTER_WRITE),
                  age.get(),
                  lifetime.get(),
                  all.cite(Option.EXPIRY_POLICY)));
    }
    return choices.without(Option.REFRESH_AFTER_WRITE);
  }

  /** Returns the time after a write that no entry outlives, if the settings tell. */
  private static Optional<Duration> fixedLifetime(Choices choices) {
    return choices
        .get(Option.EXPIRY_POLICY, ExpireAfter.Policy.class)
        .filter(policy -> policy.event() != ExpireAfter.ACCESS && !choices.has(Option.LIFETIME))
        .map(policy -> Duration.ofMillis(policy.ttlMillis()));
  }

  /** The code was compiled against its types, so no file can change them. */
  private Choices withType(Choices choices, Option option) {
    Optional<Class<?>> compiled = layers.code().get(option);
    if (compiled.isEmpty()) {
      return choices;
    }
    if (choices.has(option) && !choices.is(option, compiled.get())) {
      throw problem(
          "has the %s %s in its code, but %s names another. Make them agree."
              .formatted(option, compiled.get().getName(), all.cite(option)));
    }
    return choices.with(option, compiled.get());
  }

  /** The code relies on its listeners, so those of a file join them. */
  private Choices withListeners(Choices choices) {
    Choices files = layers.exact().over(layers.pattern()).over(layers.defaults());
    List<Object> listeners =
        Stream.of(layers.code(), files)
            .flatMap(layer -> layer.<List<Object>>get(Option.LISTENERS).stream())
            .flatMap(List::stream)
            .distinct()
            .toList();
    return listeners.isEmpty()
        ? choices.without(Option.LISTENERS)
        : choices.with(Option.LISTENERS, listeners, files.origin(Option.LISTENERS).orElse(null));
  }

  private CacheException problem(String complaint) {
    return new CacheException("Cache '" + layers.name() + "' " + complaint);
  }
}
