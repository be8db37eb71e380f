package dev.mayfly.spring;

import dev.mayfly.internal.config.HostProperties;
import dev.mayfly.internal.config.Origin;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;

/** Gathers an environment's {@code mayfly.*} for the provider, which parses and checks them. */
final class EnvironmentSettings {
  private EnvironmentSettings() {}

  /** Takes each setting, a whole list included, from the strongest source that has it. */
  static void copy(ConfigurableEnvironment environment, HostProperties settings) {
    Map<String, PropertySource<?>> strongest = new HashMap<>();
    Map<String, PropertySource<?>> strongestInAnySpelling = new HashMap<>();
    for (PropertySource<?> source : environment.getPropertySources()) {
      // The provider reads system properties itself, and tolerates other programs' among them.
      if (!(source instanceof EnumerablePropertySource<?> enumerable)
          || source.getName().equals(StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME)) {
        continue;
      }
      for (String name : enumerable.getPropertyNames()) {
        SettingKey key = SettingKey.parse(name).orElse(null);
        Object value = key == null ? null : source.getProperty(name);
        if (key == null || value == null) {
          continue;
        }
        boolean isVariable = SettingKey.isVariable(name);
        var first = strongest.computeIfAbsent(key.setting(), any -> source);
        var firstAlike =
            strongestInAnySpelling.computeIfAbsent(Origin.fold(key.setting()), any -> source);
        if (source.equals(isVariable ? firstAlike : first)) {
          settings.add(
              key.setting() + key.item(),
              value instanceof String text ? environment.resolveRequiredPlaceholders(text) : value,
              new Origin(
                  Objects.toString(OriginLookup.getOrigin(source, name), source.getName()),
                  isVariable));
        }
      }
    }
  }
}
