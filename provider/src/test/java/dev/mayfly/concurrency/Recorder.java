package dev.mayfly.concurrency;

import static dev.mayfly.testing.Eventually.eventually;

import dev.mayfly.testing.EveryEventListener;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryEventFilter;
import javax.cache.event.EventType;

/** A listener that notes each event, and then runs a test's code. */
final class Recorder extends EveryEventListener<String, Long> {
  /** An event, with the key's value before and after it. */
  record Heard(EventType type, String key, Long before, Long after) {}

  volatile Consumer<Heard> onEvent = event -> {};
  volatile CacheEntryEventFilter<String, Long> filter = event -> true;
  private final Queue<Heard> heard = new ConcurrentLinkedQueue<>();

  CacheEntryListenerConfiguration<String, Long> listening(boolean synchronous) {
    CacheEntryEventFilter<String, Long> current = event -> filter.evaluate(event);
    return new MutableCacheEntryListenerConfiguration<>(
        () -> this, () -> current, /* isOldValueRequired= */ true, synchronous);
  }

  List<Heard> heard() {
    return List.copyOf(heard);
  }

  /** Returns the events once there are at least that many. */
  List<Heard> await(int count) {
    eventually(count + " events are heard", () -> heard.size() >= count);
    return heard();
  }

  @Override
  protected void hear(CacheEntryEvent<? extends String, ? extends Long> event) {
    EventType type = event.getEventType();
    boolean ends = type == EventType.REMOVED || type == EventType.EXPIRED;
    var noted =
        new Heard(type, event.getKey(), event.getOldValue(), ends ? null : event.getValue());
    heard.add(noted);
    onEvent.accept(noted);
  }
}
