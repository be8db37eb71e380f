package dev.mayfly.spring;

import dev.mayfly.MayflyCache;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a registry's meters in step with a manager's caches. */
final class ManagerMeters implements MeterBinder {
  private final ContextManager manager;

  ManagerMeters(ContextManager manager) {
    this.manager = manager;
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    manager.watch(new Binding(registry));
  }

  private static final class Binding implements ContextManager.Watcher {
    private final MeterRegistry registry;
    private final Map<String, CacheMeters> bound = new ConcurrentHashMap<>();

    Binding(MeterRegistry registry) {
      this.registry = registry;
    }

    @Override
    public void sawCache(MayflyCache<?, ?> cache) {
      bound.compute(
          cache.getName(),
          (name, meters) -> {
            if (meters != null) {
              if (meters.measures(cache)) {
                return meters;
              }
              meters.remove(); // They are those of a closed cache with the same name.
            }
            return new CacheMeters(cache, registry);
          });
    }

    @Override
    public void destroyedCache(String name) {
      bound.computeIfPresent(
          name,
          (same, meters) -> {
            meters.remove();
            return null;
          });
    }
  }
}
