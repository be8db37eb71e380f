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
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.cache.CacheException;
import javax.cache.configuration.Configuration;

/**
 * One manager's settings, read and checked once, when it opens.
 *
 * <p>{@link Sources} turns every format into flat assignments, an {@link Outline} sorts those of a
 * source, {@link Sections} merges the sources, and a {@link Resolution} decides for one cache.
 */
public final class Settings {
  private final int hz;
  private final boolean cachedClock;
  private final Duration claimTimeout;
  private final InstantSource timeSource;
  private final Optional<Path> snapshotDirectory;
  private final Supplier<Optional<RedisSettings>> redis;
  private final BooleanSupplier hasRedisModule;
  private final ManagerSettings manager;
  private final Sections sections;

  /** The caches for which it has been logged that they stay on the heap. */
  private final Set<String> keptOnHeap = ConcurrentHashMap.newKeySet();

  private Settings(
      URI uri, ClassLoader loader, Properties properties, BooleanSupplier hasRedisModule) {
    this.hasRedisModule = hasRedisModule;
    UserClasses classes = new UserClasses(loader);
    List<Outline> sources =
        Sources.read(uri, loader, properties).stream().map(Outline::new).toList();
    sections = new Sections(sources, new SectionParser(classes));
    manager = new ManagerSettings(sources, properties);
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
    settings.checkDefaults();
    List<Layers> sections = settings.sections.layersOfEach();
    sections.forEach(settings::checkSection);
    if (sections.isEmpty()
        && Stream.of(Option.MAX_ENTRIES, Option.EXPIRY_POLICY).noneMatch(settings::hasDefault)) {
      Leftovers.refuseCaffeinesFile(loader);
    }
    return settings;
  }

  private void checkDefaults() {
    Choices defaults = sections.defaults();
    if (defaults.is(Option.STORE, StoreType.REDIS)) {
      requireRedis("Caches are on Redis by " + defaults.cite(Option.STORE), "store = heap");
    }
    Layers shared = new Layers("*", Choices.OPEN, Choices.OPEN, Choices.OPEN, defaults);
    requireMeans(shared, new Resolution(shared).choicesWhateverTheCode());
  }

  /** Reports now what is wrong with a section, whatever the code will say. */
  private void checkSection(Layers layers) {
    Layers alone = layers.withoutDefaults();
    if (alone.merged().is(Option.STORE, StoreType.REDIS)) {
      choose(layers);
    } else {
      // The code may yet replace the defaults, or supply what the section lacks.
      requireMeans(layers, new Resolution(alone).choicesWhateverTheCode());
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

  /** Returns the settings under {@code redis}, or empty if no server is known. */
  public Optional<RedisSettings> redis() {
    return redis.get();
  }

  /** Returns the names that have a section of their own. */
  public Set<String> declaredCaches() {
    return sections.names();
  }

  /** Whether {@code defaults} decide the option, or another that stands in its place. */
  public boolean hasDefault(Option option) {
    return sections.defaults().overrides(option);
  }

  /** Returns the manager's own settings that were given, by name, and no password among them. */
  public SortedMap<String, SettingInForce> given() {
    return manager.given();
  }

  /**
   * Returns a cache's configuration: its own section over the most specific pattern, over {@code
   * code}, over the defaults.
   *
   * @throws CacheException if these contradict each other
   */
  public <K, V> MayflyConfiguration<K, V> resolve(String name, Configuration<K, V> code) {
    Layers layers = sections.layersOf(name, CodeChoices.of(MayflyConfiguration.from(code)));
    Choices choices = choose(layers);
    if (new Resolution(layers).staysOnHeap() && keptOnHeap.add(name)) {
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
    return new Resolution(sections.layersOf(name, Choices.OPEN)).whyOnRedis().isPresent();
  }

  /** Whether the settings alone, without any code, make this cache broadcast. */
  public boolean isBroadcast(String name) {
    return sections.layersOf(name, Choices.OPEN).merged().is(Option.BROADCAST, true);
  }

  private Choices choose(Layers layers) {
    Resolution resolution = new Resolution(layers);
    Choices choices = resolution.choices();
    resolution.whyOnRedis().ifPresent(reason -> requireRedis(reason, "store = heap"));
    requireMeans(layers, choices);
    return choices;
  }

  /** Refuses a choice that needs what the manager lacks. */
  private void requireMeans(Layers layers, Choices choices) {
    String subject = "Cache '" + layers.name() + "' has";
    if (choices.is(Option.BROADCAST, true)) {
      requireRedis(
          subject + " " + choices.cite(Option.BROADCAST) + ", which works through Redis",
          "broadcast = false");
    }
    if (choices.is(Option.SNAPSHOT, true) && snapshotDirectory.isEmpty()) {
      throw new CacheException(
          "%s %s, but no place for a snapshot. Add the setting mayfly.snapshot-directory, or set snapshot = false."
              .formatted(subject, choices.cite(Option.SNAPSHOT)));
    }
  }

  private void requireRedis(String reason, String alternative) {
    List<String> missing = new ArrayList<>();
    if (!hasRedisModule.getAsBoolean()) {
      missing.add("the dependency dev.mayfly:mayfly-redis");
    }
    if (redis().isEmpty()) {
      missing.add("the setting mayfly.redis.uri");
    }
    if (!missing.isEmpty()) {
      throw new CacheException(
          reason + ". Add " + String.join(" and ", missing) + ", or set " + alternative + ".");
    }
  }
}
