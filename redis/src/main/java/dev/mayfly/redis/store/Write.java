package dev.mayfly.redis.store;

import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.WriteMode;
import dev.mayfly.internal.time.Expiry;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.format.Format;
import org.jspecify.annotations.Nullable;

/** One single-step write or removal. */
final class Write<K> {
  final String name;

  private final RedisStore<K, ?> store;
  private final Format<K, ?> format;
  private final K key;
  private final @Nullable Object value;
  private final WriteMode mode;
  private final Expiry onCreate;
  private final Expiry onUpdate;

  Write(
      RedisStore<K, ?> store,
      K key,
      @Nullable Object value,
      WriteMode mode,
      Expiry onCreate,
      Expiry onUpdate) {
    this.store = store;
    format = store.context.format();
    this.key = key;
    name = format.nameOf(key);
    this.value = value;
    this.mode = mode;
    this.onCreate = onCreate;
    this.onUpdate = onUpdate;
  }

  Request request() {
    return store
        .context
        .keyspace()
        .write(
            Scripts.WRITE,
            name,
            value == null ? Scripts.NOTHING : format.recordOf(format.bytesOf(key, name), value),
            Scripts.expiry(onCreate),
            mode.applies(true) ? Scripts.expiry(onUpdate) : Scripts.NOTHING,
            Scripts.flag(readsOld()));
  }

  private boolean readsOld() {
    return mode.returnsValue() || mode == WriteMode.IF_ABSENT;
  }

  /** Returns what {@link Store#write} does, given the script's reply. */
  @Nullable Object finish(@Nullable Object reply) {
    if (Scripts.metLease(reply)) {
      return underClaim();
    } else if (reply == null || !readsOld()) {
      return reply;
    }
    Object old = format.read(reply);
    // A value that this JVM cannot read must not keep it from storing one that it can.
    return old == null && mode == WriteMode.IF_ABSENT ? underClaim() : old;
  }

  @Nullable Object underClaim() {
    try (Claim<K> claim = store.claim(key)) {
      Object old = claim.value();
      if (mode.applies(old != null) && value != null) {
        claim.set(value, 1, old == null ? onCreate : onUpdate);
      } else if (mode.applies(old != null) && old != null) {
        claim.remove();
      }
      return old;
    }
  }
}
