package dev.mayfly.internal.cache;

import dev.mayfly.MayflyCache;
import dev.mayfly.StoreUnavailableException.Outcome;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Codec;
import dev.mayfly.internal.store.Condition;
import dev.mayfly.internal.store.ExpireCondition;
import dev.mayfly.internal.store.Lookup;
import dev.mayfly.internal.store.RemoteStore;
import dev.mayfly.internal.store.Reply;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoreFailure;
import dev.mayfly.internal.store.StoredEntry;
import dev.mayfly.internal.store.Ticket;
import dev.mayfly.internal.store.Waits;
import dev.mayfly.internal.store.WriteMode;
import dev.mayfly.internal.time.Expiry;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A remote store as one view of a cache sees it. It sends {@link MissedInvalidations} ahead of each
 * call, and after a failure that the view bypasses, it goes on without the server: a read misses, a
 * load's value is not stored, and a write or removal is remembered.
 *
 * <p>Calls whose answer is the point, such as a conditional write, fail all the same.
 */
final class OutageStore<K, V> implements Store<K, V> {
  private final RemoteStore<K, V> store;
  private final MissedInvalidations<K> missed;
  private final Predicate<StoreFailure> bypassed;
  private final Statistics statistics;
  private final Waits waits;

  OutageStore(
      RemoteStore<K, V> store,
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
    try {
      if (!missed.mayConcern(keys)) {
        return step.get();
      }
    } catch (StoreFailure e) {
      return Reply.failed(e);
    }
    return Reply.deferred(
        () -> {
          missed.sendFor(keys);
          return step.get().await();
        });
  }

  /** Whether the call goes on without the server. */
  private boolean bypasses(StoreFailure failure) {
    boolean bypasses = bypassed.test(failure);
    if (bypasses) {
      statistics.counts().bypassedCalls.increment();
      missed.explain(failure);
    }
    return bypasses;
  }

  /** Throws a failure unless the call goes on without the server. */
  private StoreFailure bypass(RuntimeException e) {
    if (e instanceof StoreFailure failure && bypasses(failure)) {
      return failure;
    }
    throw e;
  }

  private <T> Reply<T> orElse(Reply<T> reply, Function<StoreFailure, @Nullable T> fallback) {
    return reply.recover(e -> fallback.apply(bypass(e)));
  }

  /** Remembers that the server has missed changes of these keys. */
  private void remember(List<K> keys, StoreFailure failure) {
    keys.forEach(missed::add);
    if (failure.isFull()) {
      // A full server takes removals, and other instances are reading from it.
      missed.trySending();
    }
  }

  @Override
  public @Nullable Object get(K key, Expiry onAccess, Read read) {
    try {
      if (!missed.isEmpty()) {
        if (read == Read.USE_AT_ONCE) {
          return BUSY;
        }
        missed.sendFor(List.of(key));
      }
      return store.get(key, onAccess, read);
    } catch (StoreFailure e) {
      bypass(e);
      return null;
    }
  }

  @Override
  public Reply<@Nullable Object[]> getAll(List<K> keys, Expiry onAccess) {
    return orElse(
        afterMissed(keys, () -> store.getAll(keys, onAccess)),
        failure -> {
          Split split = new Split(keys, failure);
          return split.repeat(() -> getAll(split.available(keys), onAccess));
        });
  }

  @Override
  public Reply<Long> deadline(K key, boolean relative) {
    return orElse(
        afterMissed(List.of(key), () -> store.deadline(key, relative)),
        failure -> MayflyCache.NO_KEY);
  }

  @Override
  public Reply<@Nullable Object> write(
      K key,
      @Nullable Object value,
      Condition condition,
      Expiry onCreate,
      Expiry onUpdate,
      List<String> tags) {
    List<K> keys = List.of(key);
    missed.offlineTickets.overtake(key);
    Reply<@Nullable Object> step =
        afterMissed(keys, () -> store.write(key, value, condition, onCreate, onUpdate, tags));
    if (condition != WriteMode.ALWAYS) {
      return step;
    }
    return orElse(
        step,
        failure -> {
          remember(keys, failure);
          return null;
        });
  }

  @Override
  public Reply<@Nullable Object[]> writeAll(
      List<K> keys,
      @Nullable Object[] values,
      Expiry onCreate,
      Expiry onUpdate,
      List<String> tags) {
    keys.forEach(missed.offlineTickets::overtake);
    return orElse(
        afterMissed(keys, () -> store.writeAll(keys, values, onCreate, onUpdate, tags)),
        failure -> {
          Split split = new Split(keys, failure);
          remember(split.unavailable(keys), failure);
          @Nullable Object[] rest = split.available(Arrays.asList(values)).toArray();
          return split.repeat(
              () -> writeAll(split.available(keys), rest, onCreate, onUpdate, tags));
        });
  }

  @Override
  public Reply<@Nullable Object> expire(K key, Expiry expiry, ExpireCondition condition) {
    return afterMissed(List.of(key), () -> store.expire(key, expiry, condition));
  }

  @Override
  public @Nullable Claim<K> claim(K key, boolean wait) {
    missed.offlineTickets.overtake(key);
    try {
      missed.sendFor(List.of(key));
      return tolerant(store.claim(key, wait));
    } catch (StoreFailure e) {
      bypass(e);
      return new OfflineClaim<>(this, waits, key, () -> remember(List.of(key), e));
    }
  }

  private @Nullable Claim<K> tolerant(@Nullable Claim<K> claim) {
    if (claim != null) {
      claim.tolerate(
          failure -> {
            boolean bypasses = bypasses(failure);
            if (bypasses && failure.outcome() != Outcome.WRITTEN) {
              remember(List.of(claim.key()), failure);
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
    return orElse(
        lookup,
        failure -> {
          if (purpose == Ticket.Purpose.RELOAD) {
            remember(List.of(key), failure);
          }
          return missed.offlineTickets.take(key, purpose);
        });
  }

  @Override
  public Iterator<StoredEntry<K>> entries(Selection selection) {
    missed.sendAll();
    return store.entries(selection);
  }

  @Override
  public long drop(Selection selection, Drop how) {
    missed.offlineTickets.overtakeAll();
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

  /** The keys of a bulk step that has failed, by whether a cluster's other primaries have them. */
  private final class Split {
    private final int size;
    private final BitSet available = new BitSet();

    Split(List<K> keys, StoreFailure failure) {
      size = keys.size();
      // No write is sent twice.
      if (failure.isOutage() && failure.outcome() == Outcome.NOT_WRITTEN) {
        IntStream.range(0, size).filter(i -> isAvailable(keys.get(i))).forEach(available::set);
      }
      if (available.cardinality() == size) {
        // Nothing tells which of them failed.
        available.clear();
      }
    }

    private boolean isAvailable(K key) {
      String name = store.nameAtOnce(key);
      return name != null && store.isAvailable(name);
    }

    <T extends @Nullable Object> List<T> available(List<T> items) {
      return available.stream().mapToObj(items::get).toList();
    }

    List<K> unavailable(List<K> keys) {
      return IntStream.range(0, size).filter(i -> !available.get(i)).mapToObj(keys::get).toList();
    }

    /** Runs a step on the available keys, and returns its results among nulls for the others. */
    @Nullable Object[] repeat(Supplier<Reply<@Nullable Object[]>> step) {
      @Nullable Object[] results = new Object[size];
      if (!available.isEmpty()) {
        var answers = Arrays.asList(step.get().await()).iterator();
        available.stream().forEach(i -> results[i] = answers.next());
      }
      return results;
    }
  }

  /** A ticket whose load may outlast the server. An invalidation that is sent first voids it. */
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

    @Override
    public Reply<Redemption> redeem(
        Object value, Expiry onCreate, Expiry onUpdate, @Nullable List<String> tags) {
      return orElse(
          afterMissed(List.of(key), () -> ticket.redeem(value, onCreate, onUpdate, tags)),
          this::giveUp);
    }

    private Redemption giveUp(StoreFailure failure) {
      bypassed = true;
      if (purpose == Purpose.RELOAD || purpose == Purpose.REFRESH) {
        // The entry is older than the result.
        remember(List.of(key), failure);
      }
      return Redemption.OVERTAKEN;
    }

    @Override
    public @Nullable Claim<K> claim(boolean wait) {
      try {
        missed.sendFor(List.of(key));
        return tolerant(ticket.claim(wait));
      } catch (StoreFailure e) {
        giveUp(bypass(e));
        return null;
      }
    }

    @Override
    public boolean isVoid() {
      return bypassed || ticket.isVoid();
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
