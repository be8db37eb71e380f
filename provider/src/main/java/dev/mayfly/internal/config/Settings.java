package dev.mayfly.internal.config;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.StoreType;
import dev.mayfly.internal.option.Choices;
import dev.mayfly.internal.option.Option;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import javax.cache.CacheException;
import javax.cache.configuration.Configuration;

/**
 * One manager's settings, read and checked once, when it opens.
 *
 * <p>{@link Sources} turns every format into flat assignments, an {@link Outline} sorts those of a
 * source into sections, and a {@link Resolution} layers the sections for one cache. Sources merge
 * section by section, after parsing, so that a system property's expiry replaces a file's where two
 * in one source would conflict.
 */
public final class Settings {
  private final int hz;
  private final boolean cachedClock;
  private final Duration claimTimeout;
  private final InstantSource timeSource;
  private final Optional<Path> snapshotDirectory;
  private final Optional<RedisSettings> redis;
  private final BooleanSupplier hasRedisModule;
  private final Section defaults;
  private final Map<String, Section> named = new LinkedHashMap<>();
  private final SortedMap<NamePattern, Section> patterns =
      new TreeMap<>(NamePattern.MOST_SPECIFIC_FIRST);

  /** The caches for which it has been logged that they stay on the heap. */
  private final Set<String> keptOnHeap = ConcurrentHashMap.newKeySet();

  private Settings(
      URI uri, ClassLoader loader, Properties properties, BooleanSupplier hasRedisModule) {
    this.hasRedisModule = hasRedisModule;
    UserClasses classes = new UserClasses(loader);
    SectionParser parser = new SectionParser(classes);
    ManagerSettings manager = new ManagerSettings(properties);
    Section shared = Section.EMPTY;
    for (var source : Sources.read(uri, loader, properties)) {
      Outline outline = new Outline(source);
      manager.override(outline.manager);
      shared = parser.parse(outline.defaults.values()).over(shared);
      outline.caches.forEach((name, settings) -> override(name, parser.parse(settings.values())));
    }
    defaults = shared;
    hz = manager.hz();
    cachedClock = manager.cachedClock();
    claimTimeout = manager.claimTimeout();
    timeSource = manager.timeSource();
    snapshotDirectory = manager.snapshotDirectory();
    redis = manager.redis(classes);
  }

  /**
   * Reads the settings of the manager with this URI, class loader and properties.
   *
   * @param hasRedisModule tells whether {@code mayfly-redis} is there, if a setting needs it
   * @throws CacheException if a source cannot be read or holds a mistake
   */
  public static Settings load(
      URI uri, ClassLoader loader, Properties properties, BooleanSupplier hasRedisModule) {
    Settings settings = new Settings(uri, loader, properties, hasRedisModule);
    settings.checkSections();
    return settings;
  }

  private void override(String name, Section section) {
    if (NamePattern.isPattern(name)) {
      patterns.merge(new NamePattern(name), section, (weaker, stronger) -> stronger.over(weaker));
    } else {
      named.merge(name, section, (weaker, stronger) -> stronger.over(weaker));
    }
  }

  /** Reports now what is wrong with a section, whatever the code will say. */
  private void checkSections() {
    Choices shared = defaults.choices();
    if (shared.is(Option.STORE, StoreType.REDIS)) {
      requireRedis("Caches are on Redis by " + defaults.cite(Option.STORE), "store = heap");
    }
    if (shared.is(Option.BROADCAST, true)) {
      requireRedis("Caches broadcast by " + defaults.cite(Option.BROADCAST), "broadcast = false");
    }
    if (shared.is(Option.SNAPSHOT, true)) {
      requireSnapshotDirectory("Caches are saved by " + defaults.cite(Option.SNAPSHOT));
    }
    patterns.forEach((pattern, section) -> check(pattern.text(), Section.EMPTY, section));
    named.forEach((name, section) -> check(name, section, patternFor(name)));
  }

  private void check(String name, Section exact, Section pattern) {
    Choices own = exact.over(pattern).choices();
    if (own.is(Option.STORE, StoreType.REDIS)) {
      choose(name, new Resolution(name, exact, pattern, Section.EMPTY, defaults));
    } else {
      // The code may yet replace the defaults, or supply what the section lacks.
      Resolution alone = new Resolution(name, exact, pattern, Section.EMPTY, Section.EMPTY);
      requireMeans(name, alone, alone.choicesWhateverTheCode());
    }
  }

  public int hz() {
    return hz;
  }

  public boolean cachedClock() {
    return cachedClock;
  }

  public Duration claimTimeout() {
    return claimTimeout;
  }

  public InstantSource timeSource() {
    return timeSource;
  }

  /** Returns the absolute path of the directory for snapshots, which need not exist yet. */
  public Optional<Path> snapshotDirectory() {
    return snapshotDirectory;
  }

  /** Returns the settings under {@code redis}, or empty if they have no URI. */
  public Optional<RedisSettings> redis() {
    return redis;
  }

  /** Returns the names that have a section of their own. */
  public Set<String> declaredCaches() {
    return Collections.unmodifiableSet(named.keySet());
  }

  /**
   * Returns a cache's configuration: its own section over the most specific pattern, over {@code
   * code}, over the defaults.
   *
   * @throws CacheException if these contradict each other
   */
  public <K, V> MayflyConfiguration<K, V> resolve(String name, Configuration<K, V> code) {
    Section coded = Section.of(CodeChoices.of(MayflyConfiguration.from(code)));
    Section exact = named.getOrDefault(name, Section.EMPTY);
    Resolution resolution = new Resolution(name, exact, patternFor(name), coded, defaults);
    Choices choices = choose(name, resolution);
    if (resolution.staysOnHeap() && keptOnHeap.add(name)) {
      System.getLogger("dev.mayfly")
          .log(
              Level.WARNING,
              "Cache '"
                  + name
                  + "' stores by reference, so it stays on this JVM's heap although the default"
                  + " store is Redis. Set store-by-value = true to share it, or store = heap.");
    }
    return CodeChoices.toConfiguration(choices);
  }

  /** Whether the settings alone, without any code, put this cache on Redis. */
  public boolean isOnRedis(String name) {
    Section exact = named.getOrDefault(name, Section.EMPTY);
    return new Resolution(name, exact, patternFor(name), Section.EMPTY, defaults)
        .whyOnRedis()
        .isPresent();
  }

  private Choices choose(String name, Resolution resolution) {
    Choices choices = resolution.choices();
    requireMeans(name, resolution, choices);
    return choices;
  }

  /** Refuses a cache that needs what the manager lacks. */
  private void requireMeans(String name, Resolution resolution, Choices choices) {
    resolution.whyOnRedis().ifPresent(reason -> requireRedis(reason, "store = heap"));
    String cache = "Cache '" + name + "' ";
    if (choices.is(Option.BROADCAST, true)) {
      requireRedis(
          cache + "broadcasts by " + resolution.cite(Option.BROADCAST), "broadcast = false");
    }
    if (choices.is(Option.SNAPSHOT, true)) {
      requireSnapshotDirectory(cache + "is saved by " + resolution.cite(Option.SNAPSHOT));
    }
  }

  private void requireSnapshotDirectory(String reason) {
    if (snapshotDirectory.isEmpty()) {
      throw new CacheException(
          reason + ". Add the setting mayfly.snapshot-directory, or set snapshot = false.");
    }
  }

  private void requireRedis(String reason, String alternative) {
    List<String> missing = new ArrayList<>();
    if (!hasRedisModule.getAsBoolean()) {
      missing.add("the dependency dev.mayfly:mayfly-redis");
    }
    if (redis.isEmpty()) {
      missing.add("the setting mayfly.redis.uri");
    }
    if (!missing.isEmpty()) {
      throw new CacheException(
          reason + ". Add " + String.join(" and ", missing) + ", or set " + alternative + ".");
    }
  }

  private Section patternFor(String name) {
    return patterns.entrySet().stream()
        .filter(entry -> entry.getKey().matches(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(Section.EMPTY);
  }
}
