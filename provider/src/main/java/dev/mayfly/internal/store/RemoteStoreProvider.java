package dev.mayfly.internal.store;

import dev.mayfly.internal.config.Settings;
import java.util.ServiceLoader;

/** The service by which {@code mayfly-redis} offers its store. */
public interface RemoteStoreProvider {
  /** Whether {@code mayfly-redis} is there. */
  static boolean isInstalled() {
    return ServiceLoader.load(RemoteStoreProvider.class, RemoteStoreProvider.class.getClassLoader())
        .stream()
        .findAny()
        .isPresent();
  }

  /**
   * Called when a manager first needs the remote store.
   *
   * @param heap opens near caches; it belongs to the manager, which closes it
   */
  StoreFactory connect(Settings settings, ClassLoader classLoader, StoreFactory heap);
}
