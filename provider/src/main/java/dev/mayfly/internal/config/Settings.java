package dev.mayfly.internal.config;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.StoreType;
import dev.mayfly.internal.store.RemoteStoreProvider;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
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
    ManagerSettings manager = new ManagerSettings();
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
    timeSource = manager.timeSource(properties);
    redis = manager.redis(classes);
  }

  /**
   * Reads the settings of the manager with this URI, class loader and properties.
   *
   * @throws CacheException if a source cannot be read or holds a mistake
   */
  public static Settings load(URI uri, ClassLoader loader, Properties properties) {
    return load(uri, loader, properties, Settings::hasRedisModule);
  }

  static Settings load(
      URI uri, ClassLoader loader, Properties properties, BooleanSupplier hasRedisModule) {
    Settings settings = new Settings(uri, loader, properties, hasRedisModule);
    settings.checkRedisSections();
    return settings;
  }

  private void override(String name, Section section) {
    if (NamePattern.isPattern(name)) {
      patterns.merge(new NamePattern(name), section, (weaker, stronger) -> stronger.over(weaker));
    } else {
      named.merge(name, section, (weaker, stronger) -> stronger.over(weaker));
    }
  }

  /** Reports now what is wrong with a {@code store = redis}, whatever the code will say. */
  private void checkRedisSections() {
    if (choosesRedis(defaults)) {
      requireRedis("Caches are on Redis by " + defaults.cite(Option.STORE));
    }
    patterns.forEach((pattern, section) -> checkIfRedis(pattern.text(), Section.EMPTY, section));
    named.forEach((name, section) -> checkIfRedis(name, section, patternFor(name)));
  }

  private void checkIfRedis(String name, Section exact, Section pattern) {
    if (choosesRedis(exact.over(pattern))) {
      choose(new Resolution(name, exact, pattern, Section.EMPTY, defaults));
    }
  }

  private static boolean choosesRedis(Section section) {
    return section.choices().is(Option.STORE, StoreType.REDIS);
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
    Layer<MayflyConfiguration<K, V>> layer = MayflyConfiguration.from(code);
    Section exact = named.getOrDefault(name, Section.EMPTY);
    Resolution resolution =
        new Resolution(name, exact, patternFor(name), Section.of(layer.choices), defaults);
    Choices choices = choose(resolution);
    if (resolution.staysOnHeap() && keptOnHeap.add(name)) {
      System.getLogger("dev.mayfly")
          .log(
              Level.WARNING,
              "Cache '"
                  + name
                  + "' stores by reference, so it stays on this JVM's heap although the default"
                  + " store is Redis. Set store-by-value = true to share it, or store = heap.");
    }
    return layer.holding(choices);
  }

  /** Whether the settings alone, without any code, put this cache on Redis. */
  public boolean isOnRedis(String name) {
    Section exact = named.getOrDefault(name, Section.EMPTY);
    return new Resolution(name, exact, patternFor(name), Section.EMPTY, defaults)
        .whyOnRedis()
        .isPresent();
  }

  private Choices choose(Resolution resolution) {
    Choices choices = resolution.choices();
    resolution.whyOnRedis().ifPresent(this::requireRedis);
    return choices;
  }

  private void requireRedis(String reason) {
    List<String> missing = new ArrayList<>();
    if (!hasRedisModule.getAsBoolean()) {
      missing.add("the dependency dev.mayfly:mayfly-redis");
    }
    if (redis.isEmpty()) {
      missing.add("the setting mayfly.redis.uri");
    }
    if (!missing.isEmpty()) {
      throw new CacheException(
          reason + ". Add " + String.join(" and ", missing) + ", or set store = heap.");
    }
  }

  private static boolean hasRedisModule() {
    return ServiceLoader.load(RemoteStoreProvider.class, Settings.class.getClassLoader()).stream()
        .findAny()
        .isPresent();
  }

  private Section patternFor(String name) {
    return patterns.entrySet().stream()
        .filter(entry -> entry.getKey().matches(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(Section.EMPTY);
  }
}
