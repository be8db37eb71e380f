package dev.mayfly.redis.store;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.copy.Copier;
import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoreFactory;
import dev.mayfly.internal.store.WriteMode;
import dev.mayfly.internal.time.Expiry;
import dev.mayfly.redis.client.Watcher;
import dev.mayfly.redis.format.Format;
import dev.mayfly.redis.format.Layout;
import dev.mayfly.redis.format.Layout.Part;
import dev.mayfly.redis.format.Stored;
import dev.mayfly.redis.store.Keyspace.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps copies of entries in a heap store, for as long as the server vouches for them.
 *
 * <p>A miss puts an empty slot into the store, then reads, then fills the slot. An invalidation
 * removes the slot, so a read that it has overtaken fills a slot that nobody can find. Reading
 * first and storing afterwards would keep that stale value for good. NearCacheTest holds it to
 * this.
 */
final class NearCache implements Reader, Watcher {
  private static final long FOREVER_NANOS = Long.MAX_VALUE / 2;

  /**
   * No invalidation says that the server has evicted a tag's index, which only a read finds out.
   */
  private static final long TAGGED_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Keyspace keyspace;
  private final Format<?, ?> format;
  private final Reader server;
  private final Observer<?> observer;
  private final Store<String, Slot> slots;
  private final Copier<Object, Object> copier;
  private volatile long trustedUntilNanos = System.nanoTime();

  private NearCache(
      Keyspace keyspace,
      Format<?, ?> format,
      Reader server,
      Observer<?> observer,
      Store<String, Slot> slots,
      ClassLoader loader) {
    this.keyspace = keyspace;
    this.format = format;
    this.server = server;
    this.observer = observer;
    this.slots = slots;
    copier = new Copier<>(keyspace.cacheName, loader);
  }

  static NearCache open(
      Keyspace keyspace,
      Format<?, ?> format,
      Reader server,
      Observer<?> observer,
      StoreFactory heap,
      long maxEntries,
      ClassLoader loader) {
    MayflyConfiguration<String, Slot> configuration =
        MayflyConfiguration.of(String.class, Slot.class)
            .withStoreByValue(false)
            .withMaxEntries(maxEntries);
    Store<String, Slot> slots = heap.open(keyspace.cacheName, configuration, new Unobserved<>());
    NearCache near = new NearCache(keyspace, format, server, observer, slots, loader);
    keyspace.invalidations.add(near);
    return near;
  }

  @Override
  public @Nullable Stored copyOf(String name) {
    long now = System.nanoTime();
    return isTrusted(now) ? copyOf(name, now) : null;
  }

  @Override
  public Reply<@Nullable Object[]> getAll(List<String> names) {
    long now = System.nanoTime();
    if (!isTrusted(now)) {
      return server.getAll(names);
    }
    @Nullable Object[] found = new Object[names.size()];
    List<String> missing = new ArrayList<>();
    for (int i = 0; i < found.length; i++) {
      found[i] = copyOf(names.get(i), now);
      if (found[i] == null) {
        missing.add(names.get(i));
      }
    }
    if (missing.isEmpty()) {
      return Reply.of(found);
    }
    return fetch(missing)
        .then(
            fetched -> {
              for (int i = 0, next = 0; next < fetched.length; i++) {
                if (found[i] == null) {
                  found[i] = fetched[next++];
                }
              }
              return found;
            });
  }

  private boolean isTrusted(long nowNanos) {
    return nowNanos - trustedUntilNanos < 0;
  }

  private @Nullable Stored copyOf(String name, long nowNanos) {
    Copy copy =
        slots.get(name, Expiry.KEEP, Store.Read.USE) instanceof Slot slot ? slot.copy : null;
    if (copy == null || nowNanos - copy.diesNanos >= 0) {
      return null;
    }
    observer.countNearHit();
    return copy;
  }

  private Reply<@Nullable Stored[]> fetch(List<String> names) {
    List<Slot> placed = new ArrayList<>(names.size());
    for (String name : names) {
      Slot slot = new Slot();
      slots.write(name, slot, WriteMode.ALWAYS, Expiry.NEVER, Expiry.NEVER, List.of());
      placed.add(slot);
    }
    // The server's notice of an expiry can come minutes late, so a copy dies by itself. Counting
    // from before the request makes it die early rather than late, whatever the two clocks say.
    long sentNanos = System.nanoTime();
    return keyspace.snapshots(names).then(snapshots -> fill(names, placed, snapshots, sentNanos));
  }

  private @Nullable Stored[] fill(
      List<String> names, List<Slot> placed, List<Snapshot> snapshots, long sentNanos) {
    @Nullable Stored[] found = new Stored[names.size()];
    for (int i = 0; i < found.length; i++) {
      Snapshot snapshot = snapshots.get(i);
      Stored stored = format.read(snapshot.record());
      if (stored == null) {
        forget(names.get(i));
      } else {
        Copy copy =
            new Copy(
                copier,
                copier.encode(stored.value()),
                stored.refreshAt(),
                stored.tags(),
                sentNanos + lifeOf(snapshot, stored));
        placed.get(i).copy = copy;
        found[i] = copy;
      }
    }
    return found;
  }

  private static long lifeOf(Snapshot snapshot, Stored stored) {
    long longest = stored.tags().isEmpty() ? FOREVER_NANOS : TAGGED_NANOS;
    // Less a millisecond, since the server rounds its clock down.
    long nanos = TimeUnit.MILLISECONDS.toNanos(snapshot.ttlMillis() - 1);
    return snapshot.ttlMillis() < 0 ? longest : Math.min(nanos, longest);
  }

  @Override
  public void forget(String name) {
    slots.write(name, null, WriteMode.ALWAYS, Expiry.KEEP, Expiry.KEEP, List.of());
  }

  @Override
  public void forgetAll() {
    slots.drop(Selection.ALL, Store.Drop.SILENTLY);
  }

  @Override
  public List<String> prefixes() {
    return List.of(keyspace.layout.prefix(Part.ENTRY));
  }

  @Override
  public void changed(String key) {
    forget(Layout.nameIn(key));
  }

  @Override
  public void changedAll() {
    forgetAll();
  }

  @Override
  public void trustUntil(long nanos) {
    trustedUntilNanos = nanos;
  }

  @Override
  public void close() {
    keyspace.invalidations.remove(this);
    slots.close();
  }

  private static final class Slot {
    volatile @Nullable Copy copy;
  }

  private record Copy(
      Copier<Object, Object> copier,
      Object frozen,
      long refreshAt,
      List<String> tags,
      long diesNanos)
      implements Stored {
    @Override
    public Object value() {
      return copier.decode(frozen);
    }
  }
}
