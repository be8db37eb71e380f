package dev.mayfly.internal.cache;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyEntry;
import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.time.Expiry;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import javax.cache.processor.MutableEntry;
import org.jspecify.annotations.Nullable;

/**
 * The entry that a processor works on. It only takes notes, and {@link #commit} applies their net
 * effect, so a processor that throws changes nothing.
 */
final class ProcessedEntry<K, V> implements MutableEntry<K, V>, MayflyEntry<K, V> {
  private enum Effect {
    NONE,
    READ,
    LOADED,
    SET,
    REMOVED,
    /** The key is absent, and nothing is to be done about it. */
    ABSENT
  }

  private final CacheContext<K, V> context;
  private final Claim<K> claim;
  private Effect effect = Effect.NONE;
  private @Nullable V value;
  private Lifetime lifetime = Lifetime.DEFAULT;

  /** Whether the entry exists only because this processor set it. */
  private boolean created;

  ProcessedEntry(CacheContext<K, V> context, Claim<K> claim) {
    this.context = context;
    this.claim = claim;
  }

  @Override
  public K getKey() {
    return claim.key();
  }

  @Override
  public boolean exists() {
    return effect == Effect.NONE ? claim.value() != null : value != null;
  }

  @Override
  public @Nullable V getValue() {
    if (effect == Effect.NONE) {
      Object stored = claim.value();
      if (stored != null) {
        value = context.store().codec().decode(stored);
        effect = Effect.READ;
      } else if (context.source().readsThrough()) {
        value = context.source().load(claim.key());
        effect = value == null ? Effect.ABSENT : Effect.LOADED;
      }
    }
    return value;
  }

  @Override
  public void setValue(V newValue) {
    context.arguments().entry(claim.key(), newValue);
    created |= !exists() && effect != Effect.REMOVED;
    value = newValue;
    effect = Effect.SET;
  }

  @Override
  public void remove() {
    effect = created ? Effect.ABSENT : Effect.REMOVED;
    created = false;
    value = null;
  }

  @Override
  public Optional<Instant> deadline() {
    Expiry expiry = lifetime == Lifetime.DEFAULT ? Expiry.KEEP : (Expiry) lifetime;
    return exists() ? IteratedEntry.toInstant(claim.deadlineAfter(expiry)) : Optional.empty();
  }

  @Override
  public void setLifetime(Lifetime lifetime) {
    this.lifetime = context.arguments().present(lifetime, "lifetime");
  }

  @Override
  public <T> T unwrap(Class<T> type) {
    return Arguments.unwrap(this, type);
  }

  /** Adds to the entry as {@link dev.mayfly.MayflyCache#increment} does. */
  @SuppressWarnings("unchecked") // setValue checks the sum against the cache's value type.
  long increment(long delta, Lifetime ifCreated) {
    Object current = getValue();
    if (current != null && !(current instanceof Long)) {
      throw new ClassCastException(
          "Cache '%s' cannot increment a %s. Store the counter as a Long."
              .formatted(context.name(), current.getClass().getName()));
    }
    Long sum;
    try {
      sum = Math.addExact(current == null ? 0 : (Long) current, delta);
    } catch (ArithmeticException e) {
      throw new ArithmeticException(
          "An increment in cache '%s' would not fit in 64 bits, so the counter is unchanged."
              .formatted(context.name()));
    }
    lifetime = claim.value() == null ? ifCreated : Lifetime.KEEP;
    setValue((V) sum);
    return sum;
  }

  void commit(Writes<K, V> writes, long start) {
    switch (effect) {
      case SET -> writes.put(claim, Objects.requireNonNull(value), lifetime, start);
      case REMOVED -> writes.remove(claim, start);
      case LOADED -> writes.keepLoaded(claim, Objects.requireNonNull(value), lifetime);
      case NONE, READ -> {
        if (((Expiry) lifetime).needsClock()) {
          context.store().outdate(claim.key());
        }
        if (claim.value() != null && lifetime != Lifetime.DEFAULT) {
          claim.touch((Expiry) lifetime);
        } else if (claim.value() != null && effect == Effect.READ) {
          claim.touch(context.lifetimes().onAccess());
        }
      }
      case ABSENT -> {}
    }
  }
}
