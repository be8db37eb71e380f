package dev.mayfly.internal.cache;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.Waits;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one view of a cache makes its operations from. Views differ in their tags, and in how they
 * meet an outage.
 *
 * @param store may bypass an outage, where the view asks for that
 * @param claims for calls whose answer is the point, which never bypass one
 * @param writeClaims for unconditional writes and removals, which may
 * @param tags what its writes and loads give their entries
 */
record CacheContext<K, V>(
    String name,
    MayflyConfiguration<K, V> configuration,
    Arguments<K, V> arguments,
    Store<K, V> store,
    Claims<K> claims,
    Claims<K> writeClaims,
    Lifetimes<K, V> lifetimes,
    Source<K, V> source,
    Events<K, V> events,
    Statistics statistics,
    Waits waits,
    Workers workers,
    @Nullable Refreshes refreshesIfAny,
    List<String> tags) {

  boolean hasRefresh() {
    return refreshesIfAny != null;
  }

  Refreshes refreshes() {
    return Objects.requireNonNull(refreshesIfAny);
  }

  CacheContext<K, V> withTags(List<String> others) {
    return new CacheContext<>(
        name,
        configuration,
        arguments,
        store,
        claims,
        writeClaims,
        lifetimes,
        source,
        events,
        statistics,
        waits,
        workers,
        refreshesIfAny,
        others);
  }
}
