package dev.mayfly.redis.store;

import static java.util.Objects.requireNonNull;

import dev.mayfly.StoreUnavailableException.Outcome;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.ExpireCondition;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoredEntry;
import dev.mayfly.internal.store.WriteMode;
import dev.mayfly.internal.time.Expiry;
import dev.mayfly.redis.client.Replies;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.client.Routine;
import dev.mayfly.redis.client.ServerException;
import dev.mayfly.redis.format.Format;
import dev.mayfly.redis.store.Leases.Grant;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/**
 * One cache on Redis. Each entry is a string with the server's own time to live.
 *
 * <p>A write without user code is one script. A script cannot wait, so one that finds its entry
 * leased does nothing, and the write is made under a claim instead.
 */
final class RedisStore<K, V> implements Store<K, V> {
  final StoreContext<K, V> context;
  final Leases leases;

  private final Keyspace keyspace;
  private final Format<K, V> format;
  private final Reader reader;
  private final Routine eventReader;

  /** There while this JVM has listeners. Written under this object's monitor. */
  private volatile @Nullable Subscription<K> subscription;

  /** Guarded by this object's monitor. */
  private boolean closed;

  RedisStore(StoreContext<K, V> context, Leases leases, Routine eventReader) {
    this.context = context;
    this.leases = leases;
    this.eventReader = eventReader;
    keyspace = context.keyspace();
    format = context.format();
    reader = context.reader();
  }

  @Override
  public Codec<K, V> codec() {
    return format;
  }

  @Override
  public @Nullable Object get(K key, Expiry onAccess) {
    return onAccess.keeps() ? reader.get(format.nameOf(key)) : getAll(List.of(key), onAccess)[0];
  }

  @Override
  public @Nullable Object[] getAll(List<K> keys, Expiry onAccess) {
    List<String> names = keys.stream().map(format::nameOf).toList();
    if (onAccess.keeps()) {
      return reader.getAll(names);
    }
    try {
      return keyspace.callEach(Scripts.ACCESS, names, Scripts.expiry(onAccess)).stream()
          .map(format::read)
          .toArray();
    } finally {
      names.forEach(reader::forget);
    }
  }

  @Override
  public long pexpireTime(K key) {
    return Replies.number(keyspace.call(CommandType.PEXPIRETIME, format.nameOf(key)));
  }

  @Override
  public long pttl(K key) {
    return Replies.number(keyspace.call(CommandType.PTTL, format.nameOf(key)));
  }

  @Override
  public @Nullable Object write(
      K key, @Nullable Object value, WriteMode mode, Expiry onCreate, Expiry onUpdate) {
    Write<K> write = new Write<>(this, key, value, mode, onCreate, onUpdate);
    // A script cannot tell whether this JVM can read the value that it would replace.
    return !mode.applies(false)
        ? write.underClaim()
        : write.finish(step(write.name, write.request()));
  }

  @Override
  public void putAll(List<K> keys, List<Object> values, Expiry onCreate, Expiry onUpdate) {
    writeAll(keys, values, onCreate, onUpdate);
  }

  @Override
  public int removeAll(List<K> keys) {
    return writeAll(keys, Collections.nCopies(keys.size(), null), Expiry.KEEP, Expiry.KEEP);
  }

  /** Returns how many of the keys were present. */
  private int writeAll(
      List<K> keys, List<? extends @Nullable Object> values, Expiry onCreate, Expiry onUpdate) {
    List<Write<K>> writes = new ArrayList<>(keys.size());
    for (int i = 0; i < keys.size(); i++) {
      writes.add(
          new Write<>(this, keys.get(i), values.get(i), WriteMode.ALWAYS, onCreate, onUpdate));
    }
    List<@Nullable Object> replies;
    try {
      replies = keyspace.client.callAll(writes.stream().map(Write::request).toList());
    } finally {
      writes.forEach(write -> reader.forget(write.name));
    }
    try {
      int present = 0;
      for (int i = 0; i < writes.size(); i++) {
        present += writes.get(i).finish(replies.get(i)) != null ? 1 : 0;
      }
      return present;
    } catch (ServerException e) {
      throw e.with(Outcome.UNKNOWN);
    }
  }

  @Override
  public @Nullable Object expire(K key, Expiry given, ExpireCondition condition) {
    Expiry expiry = given.asExplicit();
    // Only a claim can wait for this JVM's listeners.
    if (subscription == null || !expiry.mayBePast()) {
      String name = format.nameOf(key);
      Request request =
          keyspace.write(Scripts.EXPIRE, name, Scripts.expiry(expiry), optionsOf(condition));
      Object reply = step(name, request);
      Object value = format.read(reply);
      // A claim waits for a lease, and drops a value that this JVM must report as absent.
      if (reply == null || value != null) {
        return value;
      }
    }
    try (Claim<K> claim = claim(key)) {
      Object value = claim.value();
      if (!condition.allows(claim.deadlineAfter(Expiry.KEEP), claim.deadlineAfter(expiry))) {
        return null;
      }
      claim.touch(expiry);
      return value;
    }
  }

  private static String optionsOf(ExpireCondition condition) {
    return (condition.nx() ? "NX " : "")
        + (condition.xx() ? "XX " : "")
        + (condition.gt() ? "GT " : "")
        + (condition.lt() ? "LT " : "");
  }

  private @Nullable Object step(String name, Request request) {
    try {
      return keyspace.client.call(request);
    } finally {
      // Afterwards, so that no read made meanwhile stays in the near cache.
      reader.forget(name);
    }
  }

  @Override
  public Claim<K> claim(K key) {
    return requireNonNull(claim(key, /* wait= */ true));
  }

  @Override
  public @Nullable Claim<K> tryClaim(K key) {
    return claim(key, /* wait= */ false);
  }

  private @Nullable Claim<K> claim(K key, boolean wait) {
    Grant grant = leases.take(format.nameOf(key), wait);
    if (grant == null) {
      return null;
    }
    RedisClaim<K> claim = new RedisClaim<>(this, key, grant);
    try {
      Subscription<K> current = subscription;
      if (current != null) {
        current.ensureHeard(grant.lease().name, Replies.number(grant.reply().get(3)) == 1);
      }
      claim.look(grant);
      return claim;
    } catch (RuntimeException | Error e) {
      claim.close();
      throw e;
    }
  }

  /** Returns the log that will keep a lease's events for its holder, if this JVM listens. */
  @Nullable EventLog<K> expectEvents(Lease lease) {
    Subscription<K> current = subscription;
    return current == null ? null : current.logOf(lease.name).expect(lease.token);
  }

  @Override
  public Iterator<StoredEntry<K>> entries() {
    return new Entries<>(keyspace, format);
  }

  @Override
  public void cancelLoads() {
    keyspace.overtakeLoads(leases.ownTokens());
  }

  @Override
  public void clear() {
    Claim.heldOn(this).forEach(claim -> ((RedisClaim<K>) claim).cleared());
    try {
      keyspace.clear(leases.ownTokens());
    } finally {
      reader.forgetAll();
    }
  }

  @Override
  public RuntimeException partlyDone(RuntimeException failure) {
    return failure instanceof ServerException e ? e.with(Outcome.UNKNOWN) : failure;
  }

  @Override
  public long size() {
    return keyspace.size();
  }

  @Override
  public synchronized void listenersChanged() {
    boolean wanted = !closed && Stream.of(EventType.values()).anyMatch(context.observer()::wants);
    Subscription<K> current = subscription;
    if (wanted && current == null) {
      current = new Subscription<>(context, eventReader);
      subscription = current;
      current.open();
    } else if (!wanted && current != null) {
      subscription = null;
      current.close();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    listenersChanged();
    leases.close();
    reader.close();
  }
}
