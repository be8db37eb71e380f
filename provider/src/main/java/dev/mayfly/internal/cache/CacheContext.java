package dev.mayfly.internal.cache;

import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.Waits;

/** What one cache's operations are made from. */
record CacheContext<K, V>(
    String name,
    Arguments<K, V> arguments,
    Store<K, V> store,
    Claims<K> claims,
    Lifetimes<K, V> lifetimes,
    Source<K, V> source,
    Events<K, V> events,
    Statistics statistics,
    Waits waits) {}
