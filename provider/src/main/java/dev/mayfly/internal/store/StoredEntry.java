package dev.mayfly.internal.store;

/**
 * A live entry as an iteration found it.
 *
 * @param key the store's own key, which passes {@link Codec#copyKey} before user code sees it
 * @param value the stored form
 */
public record StoredEntry<K>(K key, Object value, long deadline) {}
