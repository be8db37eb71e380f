package dev.mayfly.internal.config;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigIncludeContext;
import com.typesafe.config.ConfigIncluder;
import com.typesafe.config.ConfigIncluderClasspath;
import com.typesafe.config.ConfigIncluderFile;
import com.typesafe.config.ConfigIncluderURL;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import com.typesafe.config.ConfigValue;
import java.io.File;
import java.net.URI;
import java.net.URL;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Reads HOCON and JSON. It handles each kind of {@code include} itself, since Typesafe Config would
 * fetch a URL and skip a missing file.
 *
 * <p>Typesafe Config's messages quote the text around an error, so none becomes a cause, and one is
 * repeated only where it cannot hold a password.
 */
final class HoconReader
    implements ConfigIncluder, ConfigIncluderFile, ConfigIncluderURL, ConfigIncluderClasspath {
  private static final int MAX_DEPTH = 100;
  private static final int MAX_INCLUDE_DEPTH = 20;
  private static final Pattern MAY_HOLD_PASSWORD = Pattern.compile("(?i)\\buri\\b|://|@");
  private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]+:");

  private final SettingsFile file;
  private final ClassLoader loader;
  private final int depth;

  private HoconReader(SettingsFile file, ClassLoader loader, int depth) {
    this.file = file;
    this.loader = loader;
    this.depth = depth;
  }

  static List<Assignment> read(SettingsFile file, ClassLoader loader) {
    HoconReader reader = new HoconReader(file, loader, 0);
    List<Assignment> assignments = new ArrayList<>();
    try {
      flattenFields(List.of(), reader.resolve(reader.parse()).root(), assignments);
    } catch (StackOverflowError e) {
      // Typesafe Config recurses for each level, and cannot be given a limit.
      throw tooDeep(file.name());
    }
    return assignments;
  }

  private static CacheException tooDeep(String place) {
    return new CacheException(
        "%s: sections, lists or substitutions nest more than %d deep. No setting needs that."
            .formatted(place, MAX_DEPTH));
  }

  private Config parse() {
    String text = file.read();
    ConfigSyntax syntax =
        file.hasExtension(".json")
            ? ConfigSyntax.JSON
            : file.hasExtension(".properties") ? ConfigSyntax.PROPERTIES : ConfigSyntax.CONF;
    try {
      return ConfigFactory.parseString(
          text,
          ConfigParseOptions.defaults()
              .setSyntax(syntax)
              .setOriginDescription(file.name())
              .setIncluder(this));
    } catch (ConfigException e) {
      throw new CacheException(
          where(e)
              + ": this is not valid "
              + (syntax == ConfigSyntax.JSON ? "JSON" : "HOCON")
              + ". Check its braces and quotes: a pattern, a URI and any other text with one of"
              + " * : $ @ needs double quotes."
              + (MAY_HOLD_PASSWORD.matcher(text).find() ? "" : " The parser says: " + detail(e)));
    }
  }

  private Config resolve(Config config) {
    try {
      return config.resolve();
    } catch (ConfigException.UnresolvedSubstitution e) {
      throw new CacheException(
          where(e) + ": " + detail(e) + ". Define it in the file or as an environment variable.");
    } catch (ConfigException e) {
      throw new CacheException(where(e) + ": a ${substitution} does not fit where it stands.");
    }
  }

  private static void flatten(List<String> path, ConfigValue value, List<Assignment> into) {
    if (path.size() > MAX_DEPTH) {
      throw tooDeep(describe(value.origin()));
    }
    if (value instanceof ConfigObject object && !object.isEmpty()) {
      flattenFields(path, object, into);
    } else if (value instanceof ConfigList list && !list.isEmpty()) {
      for (int i = 0; i < list.size(); i++) {
        flatten(append(path, Integer.toString(i)), list.get(i), into);
      }
    } else {
      into.add(new Assignment(path, text(value), new Origin(describe(value.origin()))));
    }
  }

  private static void flattenFields(List<String> path, ConfigObject object, List<Assignment> into) {
    object.entrySet().stream()
        .sorted(
            Comparator.comparing(
                    (Map.Entry<String, ConfigValue> field) ->
                        field.getValue().origin().lineNumber())
                .thenComparing(Map.Entry::getKey))
        .forEach(field -> flatten(append(path, field.getKey()), field.getValue(), into));
  }

  private static String text(ConfigValue value) {
    return switch (value.valueType()) {
      case OBJECT, LIST -> "";
      case NULL -> "null";
      // Unlike unwrapped(), this gives a number as it was written.
      case STRING, NUMBER, BOOLEAN -> value.atKey("value").getString("value");
    };
  }

  private static List<String> append(List<String> path, String segment) {
    List<String> longer = new ArrayList<>(path);
    longer.add(segment);
    return longer;
  }

  private String where(ConfigException e) {
    return e.origin() == null ? file.name() : describe(e.origin());
  }

  private static String detail(ConfigException e) {
    String message = String.valueOf(e.getMessage());
    return e.origin() == null ? message : message.replace(e.origin().description() + ": ", "");
  }

  private static String describe(ConfigOrigin origin) {
    String source = origin.withLineNumber(-1).description();
    return origin.lineNumber() < 0 ? source : source + ":" + origin.lineNumber();
  }

  @Override
  public ConfigIncluder withFallback(@Nullable ConfigIncluder fallback) {
    return this;
  }

  @Override
  public ConfigObject include(ConfigIncludeContext context, String name) {
    return SCHEME.matcher(name).lookingAt()
        ? included(() -> atUri(name))
        : included(() -> file.sibling(withExtension(name)));
  }

  @Override
  public ConfigObject includeFile(ConfigIncludeContext context, File path) {
    return included(() -> SettingsFile.file(path.getPath(), withExtension(path.getPath())));
  }

  @Override
  public ConfigObject includeURL(ConfigIncludeContext context, URL url) {
    return included(() -> atUri(url.toString()));
  }

  @Override
  public ConfigObject includeResources(ConfigIncludeContext context, String path) {
    return included(() -> SettingsFile.requiredResource(withExtension(path), loader));
  }

  private SettingsFile atUri(String uri) {
    try {
      return SettingsFile.at(URI.create(uri), loader);
    } catch (IllegalArgumentException e) {
      throw new CacheException("An include's URI is malformed. Write a space as %20.");
    }
  }

  private static String withExtension(String path) {
    return SettingsFile.hasKnownExtension(path) ? path : path + ".conf";
  }

  private ConfigObject included(Supplier<SettingsFile> target) {
    if (depth == MAX_INCLUDE_DEPTH) {
      throw new CacheException(
          "%s: includes nest more than %d deep. Does a file include itself?"
              .formatted(file.name(), MAX_INCLUDE_DEPTH));
    }
    try {
      return new HoconReader(target.get(), loader, depth + 1).parse().root();
    } catch (CacheException e) {
      throw depth > 0
          ? e
          : new CacheException(e.getMessage() + " (Included by " + file.name() + ".)");
    }
  }
}
