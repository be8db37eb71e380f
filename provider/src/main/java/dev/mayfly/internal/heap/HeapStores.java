package dev.mayfly.internal.heap;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.config.Settings;
import dev.mayfly.internal.copy.Copier;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.Daemons;
import dev.mayfly.internal.store.LocalStore;
import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.Waits;

/** Opens one manager's heap stores, which share a clock and a sampler. */
public final class HeapStores implements LocalStore.Factory {
  private final Settings settings;
  private final ClassLoader classLoader;
  private final Clock clock;
  private final Sampler sampler;

  public HeapStores(Settings settings, ClassLoader classLoader) {
    this.settings = settings;
    this.classLoader = classLoader;
    clock = new Clock(settings.timeSource(), settings.cachedClock());
    sampler = new Sampler(clock, settings.hz(), new Daemons("sampler", classLoader));
  }

  @Override
  public <K, V> LocalStore<K, V> open(
      String name, MayflyConfiguration<K, V> configuration, Observer<K> observer) {
    return open(name, configuration, observer, new Table<>());
  }

  <K, V> HeapStore<K, V> open(
      String name, MayflyConfiguration<K, V> configuration, Observer<K> observer, Table<K> table) {
    Codec<K, V> codec =
        configuration.isStoreByValue() ? new Copier<>(name, classLoader) : new ByReference<>();
    Waits waits = new Waits(name, settings.claimTimeout());
    return configuration.isSnapshotEnabled()
        ? new SavableStore<>(name, configuration, table, codec, observer, clock, sampler, waits)
        : new HeapStore<>(name, configuration, table, codec, observer, clock, sampler, waits);
  }

  @Override
  public void close() {
    sampler.close();
  }

  private static final class ByReference<K, V> implements Codec<K, V> {
    @Override
    public Object encode(V value) {
      return value;
    }

    @Override
    @SuppressWarnings("unchecked") // The stored form is the value.
    public V decode(Object stored) {
      return (V) stored;
    }

    @Override
    public K copyKey(K key) {
      return key;
    }
  }
}
