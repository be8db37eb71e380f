package dev.mayfly.internal.store;

import dev.mayfly.internal.config.Settings;
import java.util.ServiceLoader;

/** The service by which {@code mayfly-redis} offers its store. */
public interface RemoteStoreProvider {
  /** Opens one manager's remote stores. */
  interface Factory extends StoreFactory {
    /** Opens the heap stores that broadcast through the same servers. It closes with this one. */
    StoreFactory broadcasting();
  }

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
   * @param heap opens near caches and those that broadcast; it belongs to the manager, which closes
   *     it
   */
  Factory connect(Settings settings, ClassLoader classLoader, LocalStore.Factory heap);
}
