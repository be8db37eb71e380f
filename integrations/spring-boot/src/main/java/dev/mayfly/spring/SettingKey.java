package dev.mayfly.spring;

import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;

/**
 * A property's name as the provider spells it.
 *
 * <p>Boot's binder would drop the {@code *} of a pattern and the {@code :} of a cache's name
 * without a word, so this respells only the setting at the end, and leaves the name as it was
 * written.
 *
 * @param setting such as {@code mayfly.caches.books.listeners}
 * @param item what follows for an item of a list, such as {@code .0.class}; otherwise empty
 */
record SettingKey(String setting, String item) {
  private static final List<Spelling> SPELLINGS =
      Stream.concat(
              namesIn(MayflyProperties.class).map(name -> new Spelling("", name)),
              namesIn(MayflyProperties.Cache.class)
                  // Otherwise near-cache would pass for the end of a cache's name.
                  .sorted((a, b) -> b.length() - a.length())
                  .map(name -> new Spelling("defaults\\.|caches\\..+\\.", name)))
          .toList();

  /** Returns the key for the name of a property or environment variable, if it is Mayfly's. */
  static Optional<SettingKey> parse(String name) {
    if (name.startsWith("mayfly.")) {
      String key = name.replaceAll("\\.?\\[([^\\]]*)]", ".$1");
      return known(key).or(() -> Optional.of(new SettingKey(key, "")));
    }
    if (isVariable(name)) {
      String key = name.toLowerCase(Locale.ROOT).replace('_', '.');
      // Others may use the prefix: Kubernetes sets MAYFLY_REDIS_PORT for a service mayfly-redis.
      boolean surelyOurs = key.startsWith("mayfly.defaults.") || key.startsWith("mayfly.caches.");
      return known(key).or(() -> Optional.of(new SettingKey(key, "")).filter(any -> surelyOurs));
    }
    return Optional.empty();
  }

  static boolean isVariable(String name) {
    return name.startsWith("MAYFLY_");
  }

  private static Optional<SettingKey> known(String key) {
    return SPELLINGS.stream().flatMap(spelling -> spelling.respell(key).stream()).findFirst();
  }

  private static Stream<String> namesIn(Class<?> section) {
    return Arrays.stream(section.getRecordComponents()).flatMap(SettingKey::namesOf);
  }

  private static Stream<String> namesOf(RecordComponent component) {
    String name = DataObjectPropertyName.toDashedForm(component.getName());
    return component.getType().isRecord()
        ? namesIn(component.getType()).map(inner -> name + "." + inner)
        : Stream.of(name);
  }

  /** Matches one setting in any case, with or without a mark between its words. */
  private static final class Spelling {
    private final String name;
    private final Pattern pattern;

    Spelling(String sectionPattern, String name) {
      this.name = name;
      String words = name.replace(".", "\\.").replace("-", "[-_.]?");
      pattern =
          Pattern.compile(
              "(mayfly\\.(?:" + sectionPattern + "))(?i:" + words + ")((?:\\.\\d+(?:\\..+)?)?)");
    }

    Optional<SettingKey> respell(String key) {
      Matcher match = pattern.matcher(key);
      return match.matches()
          ? Optional.of(new SettingKey(match.group(1) + name, match.group(2)))
          : Optional.empty();
    }
  }
}
