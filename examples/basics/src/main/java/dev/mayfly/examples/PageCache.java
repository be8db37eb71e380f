package dev.mayfly.examples;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.cache.CacheManager;
import org.jspecify.annotations.Nullable;

/** A shop's rendered pages, dropped by the category that they show or by their path. */
final class PageCache {
  private final MayflyCache<String, String> pages;
  private final UnaryOperator<String> renderer;

  PageCache(CacheManager manager, UnaryOperator<String> renderer) {
    var configuration = MayflyConfiguration.of(String.class, String.class).withMaxEntries(10_000);
    this.pages = MayflyCache.of(manager.createCache("pages", configuration));
    this.renderer = renderer;
  }

  @Nullable String page(String path, String category) {
    return pages.tagged("category:" + category).computeIfAbsent(path, Lifetime.DEFAULT, renderer);
  }

  long categoryChanged(String category) {
    return pages.invalidateTag("category:" + category);
  }

  List<String> frenchPages() {
    return pages.keys("/fr/*").sorted().toList();
  }

  long frenchChanged() {
    return pages.invalidateMatching("/fr/*");
  }
}
