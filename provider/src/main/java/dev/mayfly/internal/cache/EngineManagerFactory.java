package dev.mayfly.internal.cache;

import dev.mayfly.internal.spi.ManagerFactory;
import java.net.URI;
import java.util.Properties;
import java.util.function.Consumer;
import javax.cache.CacheManager;
import javax.cache.spi.CachingProvider;

/** Offers this package's {@link Manager} to the provider. */
public final class EngineManagerFactory implements ManagerFactory {
  @Override
  public CacheManager create(
      CachingProvider provider,
      URI uri,
      ClassLoader classLoader,
      Properties properties,
      Consumer<CacheManager> onClose) {
    return new Manager(provider, uri, classLoader, properties, onClose::accept);
  }
}
