package dev.mayfly.internal.cache;

import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.time.Expiry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A write that is ready to commit. Whatever could refuse it has had its say, so the cache and the
 * system behind its writer cannot end up disagreeing.
 */
record Change<K, V>(
    Claim<K> claim,
    V value,
    Object stored,
    int weight,
    Expiry expiry,
    @Nullable List<String> tags) {
  /** Returns false if nothing was stored. */
  boolean commit() {
    return claim.set(stored, weight, expiry, tags);
  }
}
