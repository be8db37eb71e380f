package dev.mayfly.redis.store;

import dev.mayfly.internal.store.Observer;
import dev.mayfly.internal.store.Waits;
import dev.mayfly.redis.format.Format;

/** What a store shares with its claims and its events. */
record StoreContext<K, V>(
    Keyspace keyspace, Format<K, V> format, Reader reader, Observer<K> observer, Waits waits) {}
