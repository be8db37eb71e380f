package dev.mayfly.spring;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;

/** Gathers an environment's {@code mayfly.*} for the provider, which parses and checks them. */
final class EnvironmentSettings {
  private EnvironmentSettings() {}

  /** Takes each setting, a whole list included, from the strongest source that has it. */
  static Properties of(ConfigurableEnvironment environment) {
    Properties settings = new Properties();
    Map<String, PropertySource<?>> strongest = new HashMap<>();
    for (PropertySource<?> source : environment.getPropertySources()) {
      // The provider reads system properties itself, and tolerates other programs' among them.
      if (!(source instanceof EnumerablePropertySource<?> enumerable)
          || source.getName().equals(StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME)) {
        continue;
      }
      for (String name : enumerable.getPropertyNames()) {
        SettingKey key = SettingKey.parse(name).orElse(null);
        Object value = key == null ? null : source.getProperty(name);
        if (key != null
            && value != null
            && source.equals(strongest.computeIfAbsent(key.setting(), first -> source))) {
          settings.putIfAbsent(
              key.setting() + key.item(),
              value instanceof String text ? environment.resolveRequiredPlaceholders(text) : value);
        }
      }
    }
    return settings;
  }
}
