package dev.mayfly.redis.store;

import dev.mayfly.internal.store.StoredEntry;
import dev.mayfly.redis.client.Scan;
import dev.mayfly.redis.format.Format;
import dev.mayfly.redis.store.Keyspace.Snapshot;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Iterates a cache a page at a time. It remembers each name, since a scan may repeat one. */
final class Entries<K> implements Iterator<StoredEntry<K>> {
  private record Fetched<K>(String name, StoredEntry<K> entry, long ttlMillis) {}

  private final Keyspace keyspace;
  private final Format<K, ?> format;
  private final Scan scan;
  private final Set<String> seen = new HashSet<>();
  private final Queue<String> unfetched = new ArrayDeque<>();
  private final Queue<Fetched<K>> fetched = new ArrayDeque<>();
  private long fetchedNanos;
  private boolean promised;

  Entries(Keyspace keyspace, Format<K, ?> format) {
    this.keyspace = keyspace;
    this.format = format;
    scan = keyspace.scan();
  }

  @Override
  public boolean hasNext() {
    while (!promised) {
      Fetched<K> first = fetched.peek();
      if (first != null && isAlive(first)) {
        promised = true;
      } else if (first != null) {
        // It may have been given more time since.
        unfetched.add(fetched.remove().name());
      } else if (!unfetched.isEmpty()) {
        fetch();
      } else if (scan.hasNext()) {
        Keyspace.namesIn(scan.next()).stream().filter(seen::add).forEach(unfetched::add);
      } else {
        return false;
      }
    }
    return true;
  }

  private boolean isAlive(Fetched<K> entry) {
    long ageMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - fetchedNanos);
    return entry.ttlMillis() < 0 || ageMillis < entry.ttlMillis();
  }

  private void fetch() {
    List<String> names = List.copyOf(unfetched);
    fetchedNanos = System.nanoTime();
    List<Snapshot> snapshots = keyspace.snapshots(names).await();
    unfetched.clear();
    for (int i = 0; i < names.size(); i++) {
      Snapshot snapshot = snapshots.get(i);
      byte[] record = snapshot.record();
      K key = record == null ? null : format.keyOf(names.get(i), record);
      if (record != null && key != null) {
        var entry = new StoredEntry<>(key, format.unread(record), snapshot.deadline());
        fetched.add(new Fetched<>(names.get(i), entry, snapshot.ttlMillis()));
      }
    }
  }

  @Override
  public StoredEntry<K> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    promised = false;
    return fetched.remove().entry();
  }
}
