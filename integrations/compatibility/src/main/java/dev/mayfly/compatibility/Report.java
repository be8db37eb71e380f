package dev.mayfly.compatibility;

import dev.mayfly.MayflyConfiguration;
import java.util.List;
import java.util.function.Supplier;
import javax.cache.Cache;
import javax.cache.CacheManager;
import org.springframework.stereotype.Component;

/** Uses the caches and tells what it saw, for tests in another process or class loader. */
@Component
class Report implements Supplier<List<String>> {
  private final CacheManager manager;
  private final Catalog catalog;
  private final Database database;

  Report(CacheManager manager, Catalog catalog, Database database) {
    this.manager = manager;
    this.catalog = catalog;
    this.database = database;
  }

  @Override
  public List<String> get() {
    database.statementsOf(session -> session.persist(new Book(1, "1", Genre.SCIENCE)));
    catalog.shelf(Genre.SCIENCE, 1);
    return List.of(
        "uri: " + manager.getURI(),
        "one manager: " + manager.equals(database.cacheManager()),
        "cached shelf: " + catalog.shelf(Genre.SCIENCE, 1).genre(),
        "statements to find: " + database.statementsOf(s -> s.find(Book.class, 1L).genre()),
        "bound of titles: " + boundOf("titles"),
        "bound of books: " + boundOf(Book.class.getName()));
  }

  @SuppressWarnings("unchecked") // A class literal has no type arguments.
  private long boundOf(String name) {
    Cache<Object, Object> cache = manager.getCache(name);
    return cache.getConfiguration(MayflyConfiguration.class).getMaxEntries().orElse(-1);
  }
}
