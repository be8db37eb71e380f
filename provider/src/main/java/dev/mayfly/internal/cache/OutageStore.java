package dev.mayfly.internal.cache;

import dev.mayfly.MayflyCache;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.Condition;
import dev.mayfly.internal.store.ExpireCondition;
import dev.mayfly.internal.store.Lookup;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoreFailure;
import dev.mayfly.internal.store.StoredEntry;
import dev.mayfly.internal.store.Ticket;
import dev.mayfly.internal.store.Waits;
import dev.mayfly.internal.store.WriteMode;
import dev.mayfly.internal.time.Expiry;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A remote store as one view of a cache sees it. It sends {@link MissedInvalidations} ahead of each
 * call, and after a failure that the view bypasses, it goes on without the server: a read misses, a
 * load's value is not stored, and a write or removal is remembered.
 *
 * <p>Calls whose answer is the point, such as a conditional write, fail all the same.
 */
final class OutageStore<K, V> implements Store<K, V> {
  private final Store<K, V> store;
  private final MissedInvalidations<K> missed;
  private final Predicate<StoreFailure> bypassed;
  private final Statistics statistics;
  private final Waits waits;

  OutageStore(
      Store<K, V> store,
      MissedInvalidations<K> missed,
      Predicate<StoreFailure> bypassed,
      Statistics statistics,
      Waits waits) {
    this.store = store;
    this.missed = missed;
    this.bypassed = bypassed;
    this.statistics = statistics;
    this.waits = waits;
  }

  @Override
  public Codec<K, V> codec() {
    return store.codec();
  }

  private <T> Reply<T> afterMissed(List<K> keys, Supplier<Reply<T>> step) {
    if (missed.isEmpty()) {
      try {
        return step.get();
      } catch (StoreFailure e) {
        return Reply.failed(e);
      }
    }
    return Reply.deferred(
        () -> {
          missed.sendFor(keys);
          return step.get().await();
        });
  }

  /** Whether the call goes on without the server. */
  private boolean bypasses(RuntimeException e) {
    boolean bypasses = e instanceof StoreFailure failure && bypassed.test(failure);
    if (bypasses) {
      statistics.counts().bypassedCalls.increment();
      missed.explain((StoreFailure) e);
    }
    return bypasses;
  }

  private <T> Reply<T> orElse(Reply<T> reply, Supplier<@Nullable T> fallback) {
    return reply.recover(
        e -> {
          if (!bypasses(e)) {
            throw e;
          }
          return fallback.get();
        });
  }

  @Override
  public @Nullable Object get(K key, Expiry onAccess, Read read) {
    if (read == Read.USE_AT_ONCE && !missed.isEmpty()) {
      return BUSY;
    }
    try {
      if (!missed.isEmpty()) {
        missed.sendFor(List.of(key));
      }
      return store.get(key, onAccess, read);
    } catch (StoreFailure e) {
      if (!bypasses(e)) {
        throw e;
      }
      return null;
    }
  }

  @Override
  public Reply<@Nullable Object[]> getAll(List<K> keys, Expiry onAccess) {
    return orElse(
        afterMissed(keys, () -> store.getAll(keys, onAccess)), () -> new Object[keys.size()]);
  }

  @Override
  public Reply<Long> deadline(K key, boolean relative) {
    return orElse(
        afterMissed(List.of(key), () -> store.deadline(key, relative)), () -> MayflyCache.NO_KEY);
  }

  @Override
  public Reply<@Nullable Object> write(
      K key,
      @Nullable Object value,
      Condition condition,
      Expiry onCreate,
      Expiry onUpdate,
      List<String> tags) {
    Reply<@Nullable Object> step =
        afterMissed(
            List.of(key), () -> store.write(key, value, condition, onCreate, onUpdate, tags));
    return condition != WriteMode.ALWAYS ? step : orElse(step, () -> remember(key));
  }

  private @Nullable Object remember(K key) {
    missed.add(key);
    return null;
  }

  @Override
  public Reply<@Nullable Object[]> writeAll(
      List<K> keys,
      @Nullable Object[] values,
      Expiry onCreate,
      Expiry onUpdate,
      List<String> tags) {
    return orElse(
        afterMissed(keys, () -> store.writeAll(keys, values, onCreate, onUpdate, tags)),
        () -> keys.stream().map(this::remember).toArray());
  }

  @Override
  public Reply<@Nullable Object> expire(K key, Expiry expiry, ExpireCondition condition) {
    return afterMissed(List.of(key), () -> store.expire(key, expiry, condition));
  }

  @Override
  public @Nullable Claim<K> claim(K key, boolean wait) {
    try {
      if (!missed.isEmpty()) {
        missed.sendFor(List.of(key));
      }
      return tolerant(store.claim(key, wait));
    } catch (StoreFailure e) {
      if (!bypasses(e)) {
        throw e;
      }
      return new OfflineClaim<>(this, waits, key, () -> missed.add(key));
    }
  }

  private @Nullable Claim<K> tolerant(@Nullable Claim<K> claim) {
    if (claim != null) {
      claim.tolerate(
          failure -> {
            boolean bypasses = bypasses(failure);
            if (bypasses) {
              missed.add(claim.key());
            }
            return bypasses;
          });
    }
    return claim;
  }

  @Override
  public Reply<Lookup<K>> ticket(K key, Ticket.Purpose purpose, boolean wait) {
    Reply<Lookup<K>> lookup =
        afterMissed(List.of(key), () -> store.ticket(key, purpose, wait))
            .map(
                found ->
                    found instanceof Ticket<K> it ? new TolerantTicket(key, it, purpose) : found);
    return orElse(lookup, () -> missed.offlineTickets.take(key, purpose));
  }

  @Override
  public Iterator<StoredEntry<K>> entries(Selection selection) {
    missed.sendAll();
    return store.entries(selection);
  }

  @Override
  public long drop(Selection selection, Drop how) {
    try {
      return store.drop(selection, how);
    } catch (StoreFailure e) {
      // Otherwise the removal may have more steps, and its caller asks once for all of them.
      if (how != Drop.SILENTLY || !bypasses(selection, e)) {
        throw e;
      }
      return 0;
    }
  }

  /** Remembers a removal that has failed, if this view bypasses the failure. */
  boolean bypasses(Selection selection, StoreFailure failure) {
    boolean bypasses = bypasses(failure);
    if (bypasses) {
      missed.add(selection);
    }
    return bypasses;
  }

  @Override
  public long size() {
    missed.sendAll();
    return store.size();
  }

  @Override
  public void close() {
    store.close();
  }

  /** A ticket whose load may outlast the server. */
  private final class TolerantTicket extends Ticket<K> {
    private final K key;
    private final Ticket<K> ticket;
    private final Purpose purpose;
    private boolean bypassed;

    TolerantTicket(K key, Ticket<K> ticket, Purpose purpose) {
      this.key = key;
      this.ticket = ticket;
      this.purpose = purpose;
    }

    /** A write that has missed the server has overtaken the load, though its ticket stands. */
    private boolean isOvertaken() {
      return bypassed || missed.mayConcern(key);
    }

    @Override
    public Reply<Redemption> redeem(
        Object value, Expiry onCreate, Expiry onUpdate, @Nullable List<String> tags) {
      return isOvertaken()
          ? Reply.of(Redemption.OVERTAKEN)
          : orElse(ticket.redeem(value, onCreate, onUpdate, tags), this::giveUp);
    }

    private Redemption giveUp() {
      bypassed = true;
      if (purpose == Purpose.RELOAD) {
        missed.add(key);
      }
      return Redemption.OVERTAKEN;
    }

    @Override
    public @Nullable Claim<K> claim(boolean wait) {
      try {
        return isOvertaken() ? null : tolerant(ticket.claim(wait));
      } catch (StoreFailure e) {
        if (!bypasses(e)) {
          throw e;
        }
        giveUp();
        return null;
      }
    }

    @Override
    public boolean isVoid() {
      return isOvertaken() || ticket.isVoid();
    }

    @Override
    public void postpone(long millis) {
      ticket.postpone(millis);
    }

    @Override
    public void release(Object outcome) {
      ticket.release(outcome);
    }

    @Override
    public Object resource() {
      return ticket.resource();
    }
  }
}
