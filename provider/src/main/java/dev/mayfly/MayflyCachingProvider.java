package dev.mayfly;

import dev.mayfly.internal.spi.ManagerFactory;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.configuration.OptionalFeature;
import javax.cache.spi.CachingProvider;
import org.jspecify.annotations.Nullable;

/**
 * Mayfly's entry point, which {@link javax.cache.Caching#getCachingProvider()} finds. Each instance
 * has its own managers, one for each pair of URI and class loader.
 */
public final class MayflyCachingProvider implements CachingProvider {
  private static final URI DEFAULT_URI = URI.create("mayfly:default");

  private record Scope(URI uri, ClassLoader classLoader) {
    // On Java 17 a generated equals can pin the record's class loader.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Scope scope
          && uri.equals(scope.uri)
          && classLoader == scope.classLoader;
    }

    @Override
    public int hashCode() {
      return 31 * uri.hashCode() + System.identityHashCode(classLoader);
    }
  }

  private final ManagerFactory factory =
      ServiceLoader.load(ManagerFactory.class, ManagerFactory.class.getClassLoader())
          .findFirst()
          .orElseThrow(
              () ->
                  new CacheException(
                      "Mayfly's jar has lost its META-INF/services. Keep them when repackaging it."));

  private final Map<Scope, CacheManager> managers = new ConcurrentHashMap<>();

  // Fixed at construction: the current thread's loader would give a pool thread another manager.
  private final WeakReference<@Nullable ClassLoader> defaultClassLoader =
      new WeakReference<>(Thread.currentThread().getContextClassLoader());

  /** Creates a provider whose default class loader is the current thread's context loader. */
  public MayflyCachingProvider() {}

  @Override
  public CacheManager getCacheManager(
      @Nullable URI uri, @Nullable ClassLoader classLoader, @Nullable Properties properties) {
    Scope scope = scope(uri, classLoader);
    while (true) {
      CacheManager manager = managers.get(scope);
      if (manager == null) {
        // Built outside the map's lock, since settings load users' classes. A loser of the race
        // has started nothing, and needs no closing.
        managers.putIfAbsent(
            scope,
            factory.create(
                this,
                scope.uri(),
                scope.classLoader(),
                properties == null ? getDefaultProperties() : (Properties) properties.clone(),
                closed -> managers.remove(scope, closed)));
      } else if (manager.isClosed()) {
        managers.remove(scope, manager);
      } else {
        return manager;
      }
    }
  }

  @Override
  public CacheManager getCacheManager(@Nullable URI uri, @Nullable ClassLoader classLoader) {
    return getCacheManager(uri, classLoader, null);
  }

  @Override
  public CacheManager getCacheManager() {
    return getCacheManager(null, null, null);
  }

  private Scope scope(@Nullable URI uri, @Nullable ClassLoader classLoader) {
    return new Scope(
        Objects.requireNonNullElse(uri, DEFAULT_URI),
        Objects.requireNonNullElseGet(classLoader, this::getDefaultClassLoader));
  }

  @Override
  public ClassLoader getDefaultClassLoader() {
    return Objects.requireNonNullElse(defaultClassLoader.get(), getClass().getClassLoader());
  }

  @Override
  public URI getDefaultURI() {
    return DEFAULT_URI;
  }

  @Override
  public Properties getDefaultProperties() {
    return new Properties();
  }

  @Override
  public void close() {
    managers.values().forEach(CacheManager::close);
  }

  @Override
  public void close(@Nullable ClassLoader classLoader) {
    ClassLoader chosen = scope(null, classLoader).classLoader();
    managers.values().stream()
        .filter(manager -> manager.getClassLoader() == chosen)
        .forEach(CacheManager::close);
  }

  @Override
  public void close(@Nullable URI uri, @Nullable ClassLoader classLoader) {
    CacheManager manager = managers.get(scope(uri, classLoader));
    if (manager != null) {
      manager.close();
    }
  }

  @Override
  public boolean isSupported(OptionalFeature feature) {
    return feature == OptionalFeature.STORE_BY_REFERENCE;
  }
}
