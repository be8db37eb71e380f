package dev.mayfly.concurrency;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import java.util.Map;
import java.util.Set;
import javax.cache.event.EventType;
import javax.cache.processor.MutableEntry;

/** Every call that changes a value, with the values that it takes a key from and to. */
enum Write {
  PUT_IF_ABSENT(null, 2L),
  SET_IF_ABSENT(null, 2L),
  COMPUTE_IF_ABSENT(null, 2L),
  PUT(1L, 2L),
  PUT_ALL(1L, 2L),
  GET_AND_PUT(1L, 2L),
  REPLACE(1L, 2L),
  REPLACE_IF_EQUAL(1L, 2L),
  GET_AND_REPLACE(1L, 2L),
  SET(1L, 2L),
  SET_IF_PRESENT(1L, 2L),
  GET_AND_SET(1L, 2L),
  INCREMENT(1L, 2L),
  INVOKE(1L, 2L),
  INVOKE_ALL(1L, 2L),
  REMOVE(1L, null),
  REMOVE_IF_EQUAL(1L, null),
  GET_AND_REMOVE(1L, null),
  INVOKE_REMOVE(1L, null),
  ITERATOR_REMOVE(1L, null),
  REMOVE_KEYS(1L, null),
  REMOVE_ALL(1L, null);

  final Long before;
  final Long after;

  Write(Long before, Long after) {
    this.before = before;
    this.after = after;
  }

  /** Gives the key the value that this write starts from. */
  void arrange(MayflyCache<String, Long> cache, String key) {
    if (before == null) {
      cache.remove(key);
    } else {
      cache.put(key, before);
    }
  }

  /** Arranges and makes the write. */
  void perform(MayflyCache<String, Long> cache, String key) {
    arrange(cache, key);
    call(cache, key);
  }

  void call(MayflyCache<String, Long> cache, String key) {
    switch (this) {
      case PUT_IF_ABSENT -> cache.putIfAbsent(key, after);
      case SET_IF_ABSENT -> cache.setIfAbsent(key, after, Lifetime.FOREVER);
      case COMPUTE_IF_ABSENT -> cache.computeIfAbsent(key, Lifetime.FOREVER, unused -> after);
      case PUT -> cache.put(key, after);
      case PUT_ALL -> cache.putAll(Map.of(key, after));
      case GET_AND_PUT -> cache.getAndPut(key, after);
      case REPLACE -> cache.replace(key, after);
      case REPLACE_IF_EQUAL -> cache.replace(key, before, after);
      case GET_AND_REPLACE -> cache.getAndReplace(key, after);
      case SET -> cache.set(key, after, Lifetime.FOREVER);
      case SET_IF_PRESENT -> cache.setIfPresent(key, after, Lifetime.FOREVER);
      case GET_AND_SET -> cache.getAndSet(key, after, Lifetime.FOREVER);
      case INCREMENT -> cache.increment(key, 1, Lifetime.FOREVER);
      case INVOKE, INVOKE_REMOVE -> cache.invoke(key, this::process);
      case INVOKE_ALL -> cache.invokeAll(Set.of(key), this::process).get(key).get();
      case REMOVE -> cache.remove(key);
      case REMOVE_IF_EQUAL -> cache.remove(key, before);
      case GET_AND_REMOVE -> cache.getAndRemove(key);
      case ITERATOR_REMOVE -> removeByIterator(cache, key);
      case REMOVE_KEYS -> cache.removeAll(Set.of(key));
      case REMOVE_ALL -> cache.removeAll();
    }
  }

  private boolean process(MutableEntry<String, Long> entry, Object... unused) {
    if (after == null) {
      entry.remove();
    } else {
      entry.setValue(after);
    }
    return true;
  }

  private static void removeByIterator(MayflyCache<String, Long> cache, String key) {
    for (var entries = cache.iterator(); entries.hasNext(); ) {
      if (entries.next().getKey().equals(key)) {
        entries.remove();
      }
    }
  }

  /** Returns what a listener hears of it. */
  Recorder.Heard event(String key) {
    EventType type =
        before == null ? EventType.CREATED : after == null ? EventType.REMOVED : EventType.UPDATED;
    return new Recorder.Heard(type, key, before, after);
  }
}
