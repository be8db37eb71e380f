package dev.mayfly.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.testing.EveryEventListener;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.EventType;

/**
 * Rebuilds a cache from its events alone. Each event must start from the value that the key's last
 * one left, so one that is lost, repeated or out of order shows.
 */
final class Ledger extends EveryEventListener<Long, Long> {
  /** Unlike a hash map, it shrinks after a burst, so the heap's growth is the cache's alone. */
  private final Map<Long, Long> entries = new ConcurrentSkipListMap<>();

  private final Map<EventType, LongAdder> counts = new EnumMap<>(EventType.class);
  private final AtomicReference<String> firstFault = new AtomicReference<>();

  Ledger() {
    for (EventType type : EventType.values()) {
      counts.put(type, new LongAdder());
    }
  }

  CacheEntryListenerConfiguration<Long, Long> listening(boolean synchronous) {
    return new MutableCacheEntryListenerConfiguration<>(() -> this, null, true, synchronous);
  }

  long count(EventType type) {
    return counts.get(type).sum();
  }

  Set<Long> keys() {
    return entries.keySet();
  }

  void assertInOrder() {
    assertThat(firstFault.get()).as("an event that does not follow from the one before").isNull();
  }

  @Override
  protected void hear(CacheEntryEvent<? extends Long, ? extends Long> event) {
    EventType type = event.getEventType();
    Long known =
        type == EventType.CREATED || type == EventType.UPDATED
            ? entries.put(event.getKey(), event.getValue())
            : entries.remove(event.getKey());
    if (!Objects.equals(known, event.getOldValue())) {
      firstFault.compareAndSet(
          null,
          "%s of key %d from %s, where the last event left %s"
              .formatted(type, event.getKey(), event.getOldValue(), known));
    }
    counts.get(type).increment();
  }
}
