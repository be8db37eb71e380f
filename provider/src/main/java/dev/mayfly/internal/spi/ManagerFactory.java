package dev.mayfly.internal.spi;

import java.net.URI;
import java.util.Properties;
import java.util.function.Consumer;
import javax.cache.CacheManager;
import javax.cache.spi.CachingProvider;

/** Makes the managers that a provider hands out. */
public interface ManagerFactory {
  /** Reads the settings, and starts nothing. {@code onClose} hears when the manager closes. */
  CacheManager create(
      CachingProvider provider,
      URI uri,
      ClassLoader classLoader,
      Properties properties,
      Consumer<CacheManager> onClose);
}
