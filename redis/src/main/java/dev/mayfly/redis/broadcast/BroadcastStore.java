package dev.mayfly.redis.broadcast;

import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.Condition;
import dev.mayfly.internal.store.ExpireCondition;
import dev.mayfly.internal.store.Glob;
import dev.mayfly.internal.store.LocalStore;
import dev.mayfly.internal.store.Lookup;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoredEntry;
import dev.mayfly.internal.store.Ticket;
import dev.mayfly.internal.store.VoidTicket;
import dev.mayfly.internal.store.WriteMode;
import dev.mayfly.internal.time.Expiry;
import dev.mayfly.redis.format.Format;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A heap store that tells the other instances what it has outdated, and drops what they have.
 *
 * <p>A read checks nothing, because a suspended store is empty. Suspending sets a flag and then
 * revokes everything; a write, claim or ticket takes its key and then looks at the flag. So one of
 * the two sees the other. BroadcastFaultTest holds it to this.
 */
final class BroadcastStore<K, V> implements Store<K, V> {
  final String name;
  private final LocalStore<K, V> heap;
  private final BroadcastKeys<K> keys;
  private final Outbox outbox;
  private final Subscribers subscribers;

  BroadcastStore(
      String name,
      LocalStore<K, V> heap,
      BroadcastKeys<K> keys,
      Outbox outbox,
      Subscribers subscribers) {
    this.name = name;
    this.heap = heap;
    this.keys = keys;
    this.outbox = outbox;
    this.subscribers = subscribers;
  }

  // Other instances' changes

  void receive(Map<Invalidation, byte[]> invalidations) {
    Set<String> sought = new HashSet<>();
    invalidations.forEach(
        (invalidation, bytes) -> {
          String text = invalidation.text();
          switch (invalidation.kind()) {
            case KEY -> {
              K key = keys.keyFrom(text, bytes);
              if (key != null) {
                heap.revoke(key);
              } else {
                sought.add(text);
              }
            }
            case TAG -> heap.revokeAll(new Selection.Tag(text));
            case PATTERN -> heap.revokeAll(new Glob(text));
            case OBJECT_KEYS -> heap.revokeIf(key -> !Format.isScalar(key));
            case ALL -> revokeEverything();
            case CLEAR -> heap.drop(Selection.ALL, Drop.SILENTLY);
          }
        });
    if (!sought.isEmpty()) {
      heap.revokeIf(key -> !Format.isScalar(key) && mayBeAmong(sought, keys.nameOf(key)));
    }
  }

  private static boolean mayBeAmong(Set<String> names, @Nullable String name) {
    return name == null || names.contains(name);
  }

  void revokeEverything() {
    heap.revokeAll(Selection.ALL);
  }

  private void revokeIfSuspended(K key) {
    if (subscribers.isSuspended()) {
      heap.revoke(key);
    }
  }

  // This instance's changes

  @Override
  public void outdate(K key) {
    keys.send(key, outbox);
  }

  @Override
  public Reply<@Nullable Object> write(
      K key,
      @Nullable Object value,
      Condition condition,
      Expiry onCreate,
      Expiry onUpdate,
      List<String> tags) {
    // Also if the condition fails here, since it may hold for another instance's copy.
    if (condition != WriteMode.IF_ABSENT) {
      outdate(key);
    }
    try {
      return heap.write(key, value, condition, onCreate, onUpdate, tags);
    } finally {
      revokeIfSuspended(key);
    }
  }

  @Override
  public Reply<@Nullable Object[]> writeAll(
      List<K> written,
      @Nullable Object[] values,
      Expiry onCreate,
      Expiry onUpdate,
      List<String> tags) {
    written.forEach(this::outdate);
    try {
      return heap.writeAll(written, values, onCreate, onUpdate, tags);
    } finally {
      written.forEach(this::revokeIfSuspended);
    }
  }

  @Override
  public long drop(Selection selection, Drop how) {
    outbox.add(how == Drop.SILENTLY ? Invalidation.CLEAR : Invalidation.of(selection));
    return heap.drop(selection, how);
  }

  @Override
  public @Nullable Claim<K> claim(K key, boolean wait) {
    Claim<K> claim = heap.claim(key, wait);
    revokeIfSuspended(key);
    return claim;
  }

  @Override
  public Reply<Lookup<K>> ticket(K key, Ticket.Purpose purpose, boolean wait) {
    return heap.ticket(key, purpose, wait)
        .map(
            lookup ->
                lookup instanceof Ticket<K> ticket && subscribers.isSuspended()
                    ? new VoidTicket<>(ticket.resource(), ticket::release)
                    : lookup);
  }

  @Override
  public void close() {
    subscribers.remove(this);
    heap.close();
  }

  // The heap's alone

  @Override
  public Codec<K, V> codec() {
    return heap.codec();
  }

  @Override
  public @Nullable Object get(K key, Expiry onAccess, Read read) {
    return heap.get(key, onAccess, read);
  }

  @Override
  public Reply<@Nullable Object[]> getAll(List<K> wanted, Expiry onAccess) {
    return heap.getAll(wanted, onAccess);
  }

  @Override
  public Reply<Long> deadline(K key, boolean relative) {
    return heap.deadline(key, relative);
  }

  @Override
  public Reply<@Nullable Object> expire(K key, Expiry expiry, ExpireCondition condition) {
    return heap.expire(key, expiry, condition);
  }

  @Override
  public Iterator<StoredEntry<K>> entries(Selection selection) {
    return heap.entries(selection);
  }

  @Override
  public List<Claim<K>> ownClaims() {
    return heap.ownClaims();
  }

  @Override
  public long size() {
    return heap.size();
  }
}
