package dev.mayfly.internal.config;

import dev.mayfly.internal.config.HostProperties.Server;
import java.net.PasswordAuthentication;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/** Reads the settings that belong to a manager rather than to a cache, and knows their defaults. */
final class ManagerSettings {
  static final List<String> NAMES =
      List.of(
          "hz",
          "clock",
          "claim-timeout",
          "snapshot-directory",
          "time-source",
          "redis.uri",
          "redis.credentials",
          "redis.ssl-context",
          "redis.namespace",
          "redis.timeout",
          "redis.lease",
          "redis.allowed-classes",
          "redis.max-value-size",
          "redis.key-codec");

  /** As good as for ever, and still safe to count in nanoseconds. */
  private static final Duration LONGEST_WAIT = Duration.ofDays(36_500);

  /** The longest string that Redis takes by default. */
  private static final long MAX_REDIS_BYTES = 512 << 20;

  private final Map<String, Setting> settings = new HashMap<>();

  private final Properties properties;

  /** Merges the sources, the weakest first. The properties may hold objects as well as text. */
  ManagerSettings(List<Outline> sources, Properties properties) {
    sources.forEach(source -> settings.putAll(source.manager));
    this.properties = properties;
  }

  /** Whether the setting's value is an object that has no form as text. */
  static boolean isObject(String name, Object value) {
    return switch (name) {
      case "time-source", "redis.ssl-context" -> true;
      case "redis.credentials" -> value instanceof Supplier;
      default -> false;
    };
  }

  SortedMap<String, SettingInForce> given() {
    SortedMap<String, SettingInForce> given = new TreeMap<>();
    settings.forEach(
        (name, setting) -> {
          String value = name.equals("redis.uri") ? Assignment.HIDDEN : setting.shown();
          given.put(name, new SettingInForce(value, setting.first().citation()));
        });
    return given;
  }

  int hz() {
    return get("hz", value -> Values.whole(value, 0, 1000, "a whole number from 0 to 1000"))
        .orElse(10L)
        .intValue();
  }

  boolean cachedClock() {
    return get("clock", this::isCached).orElse(false);
  }

  private boolean isCached(Assignment clock) {
    boolean cached = Values.word(clock, "exact", "cached").equals("cached");
    if (cached && hz() == 0) {
      throw clock.problem(
          "is cached, which needs the sampler to keep the time, but "
              + get("hz", Assignment::citation).orElseThrow()
              + " is 0. Raise hz, or set clock = exact.");
    }
    return cached;
  }

  Duration claimTimeout() {
    return get("claim-timeout", ManagerSettings::timeout).orElse(Duration.ofMinutes(5));
  }

  InstantSource timeSource() {
    return object("time-source", InstantSource.class).orElse(InstantSource.system());
  }

  Optional<Path> snapshotDirectory() {
    return unlessNone("snapshot-directory").map(ManagerSettings::path);
  }

  private static Path path(Assignment value) {
    try {
      return Path.of(Values.text(value)).toAbsolutePath();
    } catch (InvalidPathException e) {
      throw value.mustBe("the path of a directory");
    }
  }

  /** Checks the settings under {@code redis} now, and looks for a server only when asked. */
  Supplier<Optional<RedisSettings>> redis(UserClasses classes) {
    String namespace = get("redis.namespace", Values::text).orElse("default");
    Optional<Duration> timeout = get("redis.timeout", ManagerSettings::timeout);
    Duration lease = get("redis.lease", ManagerSettings::timeout).orElse(Duration.ofSeconds(10));
    List<String> allowed = allowedClasses();
    long maxBytes = get("redis.max-value-size", ManagerSettings::valueSize).orElse(16L << 20);
    Optional<String> codec =
        unlessNone("redis.key-codec").map(name -> classes.type(name).getName());
    Optional<Supplier<PasswordAuthentication>> credentials = credentials(classes);
    Optional<SSLContext> tls = object("redis.ssl-context", SSLContext.class);
    Optional<Server> own =
        unlessNone("redis.uri").map(uri -> new Server(Values.text(uri), tls, timeout));
    return () ->
        own.or(this::applicationsServer)
            .map(
                server ->
                    new RedisSettings(
                        server.uri(),
                        namespace,
                        timeout.or(server::timeout).orElse(Duration.ofSeconds(5)),
                        lease,
                        allowed,
                        maxBytes,
                        codec,
                        credentials,
                        tls.or(server::sslContext)));
  }

  private Optional<Server> applicationsServer() {
    return properties instanceof HostProperties host ? host.server() : Optional.empty();
  }

  @SuppressWarnings("unchecked") // What a supplier supplies is erased.
  private Optional<Supplier<PasswordAuthentication>> credentials(UserClasses classes) {
    return unlessNone("redis.credentials")
        .map(
            value ->
                value.text().isEmpty()
                    ? object("redis.credentials", Supplier.class).orElseThrow()
                    : classes.instance(value, Supplier.class))
        .map(supplier -> (Supplier<PasswordAuthentication>) supplier);
  }

  private <T> Optional<T> object(String name, Class<T> type) {
    Object value = properties.get(Assignment.ROOT + "." + name);
    if (type.isInstance(value)) {
      return Optional.of(type.cast(value));
    }
    Setting misplaced = settings.get(name);
    if (misplaced != null) {
      throw misplaced
          .first()
          .problem("must be a " + type.getName() + " object, put into the manager's Properties.");
    }
    return Optional.empty();
  }

  private List<String> allowedClasses() {
    Setting setting = settings.get("redis.allowed-classes");
    if (setting == null) {
      return List.of();
    }
    return setting.items().stream()
        .map(
            fields -> {
              Assignment item = fields.get(Setting.PLAIN);
              if (item == null) {
                throw setting.first().problem("is in a list that takes only names of classes.");
              }
              return Values.text(item);
            })
        .toList();
  }

  private static long valueSize(Assignment value) {
    long bytes = Values.size(value);
    if (bytes > MAX_REDIS_BYTES) {
      throw value.mustBe("at most 512MiB");
    }
    return bytes;
  }

  private static Duration timeout(Assignment value) {
    Duration duration = Values.duration(value);
    if (duration.compareTo(Duration.ofMillis(1)) < 0) {
      throw value.mustBe("at least 1ms");
    }
    return duration.compareTo(LONGEST_WAIT) < 0 ? duration : LONGEST_WAIT;
  }

  private Optional<Assignment> unlessNone(String name) {
    return get(name, value -> value).filter(value -> !Values.isNone(value));
  }

  private <T> Optional<T> get(String name, Function<Assignment, T> parser) {
    return Optional.ofNullable(settings.get(name)).map(Setting::value).map(parser);
  }
}
