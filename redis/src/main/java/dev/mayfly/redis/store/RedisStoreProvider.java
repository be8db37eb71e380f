package dev.mayfly.redis.store;

import dev.mayfly.internal.config.Settings;
import dev.mayfly.internal.store.LocalStore;
import dev.mayfly.internal.store.RemoteStoreProvider;

/** How a cache manager finds this module. */
public final class RedisStoreProvider implements RemoteStoreProvider {
  @Override
  public Factory connect(Settings settings, ClassLoader classLoader, LocalStore.Factory heap) {
    return new RedisStores(settings, classLoader, heap);
  }
}
