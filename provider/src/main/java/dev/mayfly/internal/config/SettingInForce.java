package dev.mayfly.internal.config;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.option.Choices;
import dev.mayfly.internal.option.Option;
import java.util.SortedMap;
import java.util.TreeMap;

/** A setting as an operator is shown it. Of the application's objects, only the class shows. */
public record SettingInForce(String value, String origin) {
  /** The origin of what a cache's configuration object chose. */
  public static final String CODE = "code";

  /** Returns the settings that were chosen for a cache, by name. The others have their default. */
  public static SortedMap<String, SettingInForce> of(MayflyConfiguration<?, ?> configuration) {
    Choices choices = CodeChoices.of(configuration);
    SortedMap<String, SettingInForce> settings = new TreeMap<>();
    for (Option option : Option.values()) {
      if (choices.decides(option)) {
        settings.put(
            choices.name(option),
            new SettingInForce(choices.text(option), choices.origin(option).orElse(CODE)));
      }
    }
    return settings;
  }
}
