package dev.mayfly.examples;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import java.time.Duration;
import java.util.Properties;
import javax.cache.CacheManager;
import javax.cache.Caching;

/** Run it twice with one directory as its argument: only the first run renders the page. */
public final class WarmRestart {
  private WarmRestart() {}

  public static void main(String[] args) {
    var settings = new Properties();
    settings.setProperty("mayfly.snapshot-directory", args[0]);
    var configuration =
        MayflyConfiguration.of(String.class, String.class)
            .withExpireAfterWrite(Duration.ofHours(1))
            .withSnapshot(true);

    try (CacheManager manager =
        Caching.getCachingProvider().getCacheManager(null, null, settings)) {
      var pages = MayflyCache.of(manager.createCache("pages", configuration)); // Loads it.
      System.out.println(pages.computeIfAbsent("home", Lifetime.DEFAULT, WarmRestart::render));
    } // Saves it.
  }

  private static String render(String page) {
    System.out.println("Rendering " + page);
    return "<h1>" + page + "</h1>";
  }
}
