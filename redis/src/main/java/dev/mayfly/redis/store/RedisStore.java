package dev.mayfly.redis.store;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.Condition;
import dev.mayfly.internal.store.ExpireCondition;
import dev.mayfly.internal.store.Lookup;
import dev.mayfly.internal.store.RemoteStore;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.StoredEntry;
import dev.mayfly.internal.store.Ticket;
import dev.mayfly.internal.store.WriteMode;
import dev.mayfly.internal.time.Expiry;
import dev.mayfly.redis.client.Replies;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.client.Routine;
import dev.mayfly.redis.format.Format;
import dev.mayfly.redis.store.ClaimLeases.Grant;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One cache on Redis. Each entry is a string with the server's own time to live.
 *
 * <p>A write without user code is one script. A script cannot wait, so one that finds its entry
 * leased does nothing and answers {@link #BUSY}.
 */
final class RedisStore<K, V> implements RemoteStore<K, V> {
  final StoreContext<K, V> context;
  final LeaseKeeper keeper;
  final ClaimLeases claims;
  final Tickets<K> tickets;

  private final Keyspace keyspace;
  private final Format<K, V> format;
  private final Reader reader;
  private final Routine eventReader;

  /** There while this JVM has listeners. Written under this object's monitor. */
  private volatile @Nullable Subscription<K> subscription;

  @GuardedBy("this")
  private boolean closed;

  RedisStore(StoreContext<K, V> context, LeaseKeeper keeper, Pauses pauses, Routine eventReader) {
    this.context = context;
    this.keeper = keeper;
    this.eventReader = eventReader;
    keyspace = context.keyspace();
    format = context.format();
    reader = context.reader();
    claims = new ClaimLeases(keyspace, keeper, context.waits(), pauses);
    tickets = new Tickets<>(this, keyspace, keeper, pauses);
    context.observer().onListenersChanged(this::listenersChanged);
  }

  @Override
  public Codec<K, V> codec() {
    return format;
  }

  /**
   * Takes a step with the keys' names. The first key that 0.1.0 may have named differently has to
   * wait for {@link KeyMigration}, which is left to whoever awaits the reply.
   */
  private <T> Reply<T> namedAll(List<K> keys, Function<List<String>, Reply<T>> step) {
    List<String> names = new ArrayList<>(keys.size());
    for (K key : keys) {
      String name = format.nameAtOnce(key);
      if (name == null) {
        return Reply.deferred(() -> step.apply(keys.stream().map(format::nameOf).toList()).await());
      }
      names.add(name);
    }
    return step.apply(names);
  }

  private <T> Reply<T> named(K key, Function<String, Reply<T>> step) {
    return namedAll(List.of(key), names -> step.apply(names.get(0)));
  }

  @Override
  public @Nullable Object get(K key, Expiry onAccess, Read read) {
    String name = read == Read.USE_AT_ONCE ? format.nameAtOnce(key) : format.nameOf(key);
    Object copy = name != null && onAccess.keeps() ? reader.copyOf(name) : null;
    if (name == null || (copy == null && read == Read.USE_AT_ONCE)) {
      return BUSY;
    }
    Object value = copy != null ? copy : read(List.of(name), onAccess).await()[0];
    return read == Read.PEEK ? value : context.orDue(value);
  }

  @Override
  public Reply<@Nullable Object[]> getAll(List<K> keys, Expiry onAccess) {
    return namedAll(keys, names -> read(names, onAccess))
        .map(values -> Stream.of(values).map(context::orDue).toArray());
  }

  private Reply<@Nullable Object[]> read(List<String> names, Expiry onAccess) {
    if (onAccess.keeps()) {
      return reader.getAll(names);
    }
    return steps(names, names.stream().map(name -> access(name, onAccess)).toList())
        .then(records -> records.stream().map(format::read).toArray());
  }

  private Request access(String name, Expiry onAccess) {
    Request request = keyspace.repeatable(Scripts.ACCESS, name, Scripts.expiry(onAccess));
    if (onAccess.explicit() || onAccess.mayBePast()) {
      return request;
    }
    return request.orWhileMoving(
        onAccess.needsClock()
            ? keyspace.onKeyAlone(Scripts.SLIDE, name, onAccess.millis())
            : keyspace.command(CommandType.GET, name));
  }

  @Override
  public Reply<Long> deadline(K key, boolean relative) {
    CommandType command = relative ? CommandType.PTTL : CommandType.PEXPIRETIME;
    return named(key, name -> keyspace.send(keyspace.command(command, name))).then(Replies::number);
  }

  @Override
  public Reply<@Nullable Object> write(
      K key,
      @Nullable Object value,
      Condition condition,
      Expiry onCreate,
      Expiry onUpdate,
      List<String> tags) {
    // A script cannot tell whether this JVM can read the value that it would replace, and only a
    // claim can wait for this JVM's listeners.
    if (!condition.applies(false)
        || subscription != null
        || (value != null && context.needsDeadlineFor(onUpdate))) {
      return Reply.of(BUSY);
    }
    return named(
            key, name -> step(name, request(key, name, value, condition, onCreate, onUpdate, tags)))
        .then(reply -> oldValueIn(reply, condition));
  }

  @Override
  public Reply<@Nullable Object[]> writeAll(
      List<K> keys,
      @Nullable Object[] values,
      Expiry onCreate,
      Expiry onUpdate,
      List<String> tags) {
    Condition always = WriteMode.ALWAYS;
    return namedAll(
            keys,
            names -> {
              List<Request> requests = new ArrayList<>(values.length);
              for (int i = 0; i < values.length; i++) {
                requests.add(
                    request(
                        keys.get(i), names.get(i), values[i], always, onCreate, onUpdate, tags));
              }
              return steps(names, requests);
            })
        .then(replies -> replies.stream().map(old -> oldValueIn(old, always)).toArray());
  }

  private Request request(
      K key,
      String name,
      @Nullable Object value,
      Condition condition,
      Expiry onCreate,
      Expiry onUpdate,
      List<String> tags) {
    return keyspace.write(
        Scripts.WRITE,
        name,
        value == null ? Scripts.NOTHING : recordOf(key, name, value, onCreate, tags),
        Scripts.expiry(onCreate),
        condition.applies(true) ? Scripts.expiry(onUpdate) : Scripts.NOTHING,
        Scripts.flag(readsOld(condition)));
  }

  byte[] recordOf(K key, String name, Object value, Expiry expiry, List<String> tags) {
    return format.recordOf(format.bytesOf(key, name), value, context.refreshAt(expiry), tags);
  }

  private static boolean readsOld(Condition condition) {
    return condition.returnsValue() || !condition.applies(true);
  }

  private @Nullable Object oldValueIn(@Nullable Object reply, Condition condition) {
    if (Scripts.metLease(reply)) {
      return BUSY;
    } else if (reply == null || !readsOld(condition)) {
      return reply;
    }
    Object old = format.read(reply);
    // A value that this JVM cannot read must not keep it from storing one that it can.
    return old == null && !condition.applies(true) ? BUSY : old;
  }

  @Override
  public Reply<@Nullable Object> expire(K key, Expiry expiry, ExpireCondition condition) {
    Object[] arguments = {Scripts.expiry(expiry.asExplicit()), optionsOf(condition)};
    // A claim waits for a lease, and drops a value that this JVM must report as absent.
    return named(key, name -> step(name, keyspace.write(Scripts.EXPIRE, name, arguments)))
        .then(reply -> reply == null ? null : Objects.requireNonNullElse(format.read(reply), BUSY));
  }

  private static String optionsOf(ExpireCondition condition) {
    return (condition.nx() ? "NX " : "")
        + (condition.xx() ? "XX " : "")
        + (condition.gt() ? "GT " : "")
        + (condition.lt() ? "LT " : "");
  }

  /** Sends a request that may change the entry. */
  Reply<@Nullable Object> step(String name, Request request) {
    return steps(List.of(name), List.of(request)).then(replies -> replies.get(0));
  }

  private Reply<List<@Nullable Object>> steps(List<String> names, List<Request> requests) {
    var replies = keyspace.client.sendAll(requests);
    return Reply.after(
        replies,
        () -> {
          try {
            return keyspace.client.await(replies);
          } finally {
            // Afterwards, so that no read made meanwhile stays in the near cache.
            names.forEach(reader::forget);
          }
        });
  }

  @Override
  public Reply<Lookup<K>> ticket(K key, Ticket.Purpose purpose, boolean wait) {
    return named(key, name -> tickets.ask(key, name, purpose, wait));
  }

  @Override
  public @Nullable Claim<K> claim(K key, boolean wait) {
    return claim(
        key, claims.take(format.nameOf(key), /* ticket= */ "", wait), /* loading= */ false);
  }

  @Nullable Claim<K> claim(K key, @Nullable Grant grant, boolean loading) {
    List<?> reply = grant == null ? null : grant.reply();
    if (grant == null || reply == null) {
      return null;
    }
    RedisClaim<K> claim = new RedisClaim<>(this, key, grant.lease(), reply, loading);
    try {
      Subscription<K> current = subscription;
      if (current != null) {
        current.ensureHeard(grant.lease().name, Replies.number(reply.get(3)) == 1);
      }
      claim.look(reply);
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
  public Iterator<StoredEntry<K>> entries(Selection selection) {
    return selection instanceof Selection.All
        ? new Entries<>(keyspace, format)
        : new Search<>(keyspace, format).entries(selection);
  }

  @Override
  public long drop(Selection selection, Drop how) {
    if (how == Drop.SILENTLY) {
      Claim.heldOn(this).forEach(claim -> ((RedisClaim<K>) claim).cleared());
    }
    try {
      return new Removal(keyspace, reader::forget, keeper.ownTokens(), how)
          .run(selection, new Search<>(keyspace, format));
    } finally {
      if (selection instanceof Selection.All) {
        reader.forgetAll();
      }
    }
  }

  @Override
  public @Nullable String nameAtOnce(K key) {
    return format.nameAtOnce(key);
  }

  @Override
  public boolean isAvailable(String name) {
    return keyspace.client.isAvailable(keyspace.command(CommandType.GET, name));
  }

  @Override
  public void invalidate(List<String> names) {
    new Removal(keyspace, reader::forget, Removal.NOBODY, Drop.ENTRIES).drop(names);
  }

  @Override
  public long size() {
    return keyspace.scan().count();
  }

  private synchronized void listenersChanged() {
    boolean wanted = !closed && context.observer().hasListeners();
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
    tickets.close();
    keeper.close();
    reader.close();
  }
}
