package dev.mayfly.spring;

import dev.mayfly.internal.config.Settings;
import dev.mayfly.internal.option.Option;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import javax.cache.CacheException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/**
 * Stops the start if Boot's properties for Caffeine or Spring Data Redis ask for something that
 * Mayfly's settings are silent on. Ignored, they would leave caches unbounded, eternal or unshared.
 */
final class LeftoverProperties {
  private static final String CAFFEINE = "spring.cache.caffeine.spec";
  private static final String REDIS = "spring.cache.redis";

  private final Binder binder;
  private final Settings settings;
  private final Set<String> leftovers = new TreeSet<>();
  private final List<String> replacements = new ArrayList<>();

  private LeftoverProperties(Environment environment, Settings settings) {
    this.binder = Binder.get(environment);
    this.settings = settings;
  }

  static void refuse(Environment environment, Settings settings) {
    LeftoverProperties found = new LeftoverProperties(environment, settings);
    found.readCaffeineSpec();
    found.readRedisProperties();
    if (!found.leftovers.isEmpty()) {
      throw new CacheException(
          "Mayfly is this application's cache, and does not read %s. Write this instead:%n  %s"
              .formatted(
                  String.join(" or ", found.leftovers),
                  String.join(System.lineSeparator() + "  ", found.replacements)));
    }
  }

  private void readCaffeineSpec() {
    Map<String, String> spec = new TreeMap<>();
    for (String option : value(CAFFEINE, String.class).orElse("").split(",", -1)) {
      String[] pair = option.split("=", 2);
      spec.put(pair[0].strip(), pair.length == 2 ? pair[1].strip() : "");
    }
    // An entry has one deadline, and only the first of these keeps it from growing stale.
    if (spec.containsKey("expireAfterWrite")) {
      spec.remove("expireAfterAccess");
    }
    spec.forEach(
        (name, value) -> {
          switch (name) {
            case "maximumSize" -> replace(CAFFEINE, Option.MAX_ENTRIES, "max-entries=" + value);
            case "maximumWeight", "weakKeys", "weakValues", "softValues" ->
                replace(CAFFEINE, Option.MAX_WEIGHT, "max-weight=<a size such as 200MB>");
            case "expireAfterWrite" ->
                replace(CAFFEINE, Option.EXPIRY_POLICY, "expire-after-write=" + value);
            case "expireAfterAccess" ->
                replace(CAFFEINE, Option.EXPIRY_POLICY, "expire-after-access=" + value);
            case "refreshAfterWrite" ->
                replace(CAFFEINE, Option.REFRESH_AFTER_WRITE, "refresh-after-write=" + value);
            default -> {} // Such as initialCapacity, which changes no result.
          }
        });
  }

  private void readRedisProperties() {
    if (!binder.bind(REDIS, Bindable.mapOf(String.class, String.class)).isBound()) {
      return;
    }
    String all = REDIS + ".*";
    replace(all, Option.STORE, "store=redis");
    value(REDIS + ".time-to-live", Duration.class)
        .filter(ttl -> ttl.toMillis() > 0)
        .ifPresent(ttl -> replace(all, Option.EXPIRY_POLICY, "expire-after-write=" + spell(ttl)));
    if (!value(REDIS + ".cache-null-values", Boolean.class).orElse(true)) {
      replace(all, Option.CACHE_NULLS, "cache-nulls=false");
    }
    Optional<String> prefix =
        value(REDIS + ".key-prefix", String.class).filter(it -> !it.isBlank());
    if (prefix.isPresent() && !settings.given().containsKey("redis.namespace")) {
      leftovers.add(all);
      replacements.add("mayfly.redis.namespace=" + prefix.get().replaceFirst(":+$", ""));
    }
  }

  private void replace(String leftover, Option option, String setting) {
    if (!settings.hasDefault(option)) {
      leftovers.add(leftover);
      replacements.add("mayfly.defaults." + setting);
    }
  }

  private static String spell(Duration ttl) {
    return ttl.toMillisPart() == 0 ? ttl.toSeconds() + "s" : ttl.toMillis() + "ms";
  }

  private <T> Optional<T> value(String name, Class<T> type) {
    return Optional.ofNullable(binder.bind(name, type).orElse(null));
  }
}
