package dev.mayfly.redis.store;

import dev.mayfly.internal.config.Settings;
import dev.mayfly.internal.store.RemoteStoreProvider;
import dev.mayfly.internal.store.StoreFactory;

/** How a cache manager finds this module. */
public final class RedisStoreProvider implements RemoteStoreProvider {
  @Override
  public StoreFactory connect(Settings settings, ClassLoader classLoader, StoreFactory heap) {
    return new RedisStores(settings, classLoader, heap);
  }
}
