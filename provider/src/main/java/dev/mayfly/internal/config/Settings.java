package dev.mayfly.internal.config;

import dev.mayfly.MayflyConfiguration;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import javax.cache.configuration.Configuration;

/** One manager's settings. So far it reads only the clock's, from the manager's properties. */
public final class Settings {
  private final int hz;
  private final boolean cachedClock;
  private final Duration claimTimeout;
  private final InstantSource timeSource;

  private Settings(Properties properties) {
    hz = Integer.parseInt(properties.getProperty("mayfly.hz", "10"));
    cachedClock = "cached".equals(properties.getProperty("mayfly.clock"));
    claimTimeout =
        com.typesafe.config.ConfigFactory.parseString(
                "t = " + properties.getProperty("mayfly.claim-timeout", "5m"))
            .getDuration("t");
    timeSource =
        (InstantSource) properties.getOrDefault("mayfly.time-source", InstantSource.system());
  }

  public static Settings load(URI uri, ClassLoader loader, Properties properties) {
    return new Settings(properties);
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

  public Set<String> declaredCaches() {
    return Set.of();
  }

  public <K, V> MayflyConfiguration<K, V> resolve(String name, Configuration<K, V> code) {
    return MayflyConfiguration.from(code);
  }

  public Optional<RedisSettings> redis() {
    return Optional.empty();
  }
}
