package dev.mayfly.internal.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.cache.CacheException;

/** Notices another provider's settings. Ignored, they would leave caches unbounded and eternal. */
final class Leftovers {
  static final String GUIDE = "Mayfly's docs/migrating.md has a table of the settings.";

  private static final Pattern FOREIGN_FILE = Pattern.compile("(?i)\\.(xml|ya?ml)$");
  private static final Pattern CAFFEINE_SECTION =
      Pattern.compile("(?m)^\\h*caffeine\\h*(\\.|[:=]?\\h*\\{\\s*)jcache\\b");

  private Leftovers() {}

  /** Refuses a file such as {@code ehcache.xml}, whether or not it exists. */
  static void refuseForeignFile(URI uri) {
    Matcher extension = FOREIGN_FILE.matcher(SettingsFile.path(uri));
    if (extension.find()) {
      throw new CacheException(
          ("The cache manager's URI names a %s file, which Mayfly does not read. If it is left over"
                  + " from another provider, such as Ehcache, write its settings in mayfly.conf and"
                  + " stop naming it. %s")
              .formatted(extension.group(), GUIDE));
    }
  }

  /** Refuses Caffeine's settings, unless Caffeine is still there to read them. */
  static void refuseCaffeinesFile(ClassLoader loader) {
    // The file is shared with other libraries, so it is only searched, and need not be valid here.
    boolean hasSettings =
        SettingsFile.resource("application.conf", loader)
            .filter(file -> CAFFEINE_SECTION.matcher(new String(file.bytes(), ISO_8859_1)).find())
            .isPresent();
    if (hasSettings
        && loader.getResource(
                "com/github/benmanes/caffeine/jcache/spi/CaffeineCachingProvider.class")
            == null) {
      throw new CacheException(
          "classpath:application.conf has settings under caffeine.jcache, which Mayfly does not"
              + " read, so its caches would have no bound and no expiry. Write them in mayfly.conf,"
              + " or delete them. "
              + GUIDE);
    }
  }
}
