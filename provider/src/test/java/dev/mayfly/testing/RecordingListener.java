package dev.mayfly.testing;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryEvent;

/**
 * Hears every event and keeps it as a line: {@code CREATED k=1}, {@code UPDATED k=1>2}, {@code
 * REMOVED k=2} or {@code EXPIRED k=2}.
 */
public final class RecordingListener<K, V> extends EveryEventListener<K, V> {
  private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
  private final Consumer<String> reaction;

  public RecordingListener() {
    this(line -> {});
  }

  /** Creates a listener that passes each line to {@code reaction} after keeping it. */
  public RecordingListener(Consumer<String> reaction) {
    this.reaction = reaction;
  }

  /** Returns a new registration, which asks for old values. */
  public CacheEntryListenerConfiguration<K, V> synchronous() {
    return new MutableCacheEntryListenerConfiguration<>(() -> this, null, true, true);
  }

  /** Returns a new registration, which asks for old values. */
  public CacheEntryListenerConfiguration<K, V> asynchronous() {
    return new MutableCacheEntryListenerConfiguration<>(() -> this, null, true, false);
  }

  /** Returns and forgets what has been heard so far. */
  public List<String> drain() {
    List<String> lines = new ArrayList<>();
    heard.drainTo(lines);
    return lines;
  }

  /** Waits for the next {@code count} lines, and returns and forgets them. */
  public List<String> await(int count) {
    List<String> lines = new ArrayList<>();
    while (lines.size() < count) {
      try {
        String line = heard.poll(1, MINUTES);
        assertThat(line).as("event %d of %d, after %s", lines.size() + 1, count, lines).isNotNull();
        lines.add(line);
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }
    return lines;
  }

  @Override
  protected void hear(CacheEntryEvent<? extends K, ? extends V> event) {
    Object values =
        switch (event.getEventType()) {
          case CREATED -> event.getValue();
          case UPDATED -> event.getOldValue() + ">" + event.getValue();
          case REMOVED, EXPIRED -> event.getOldValue();
        };
    String line = event.getEventType() + " " + event.getKey() + "=" + values;
    heard.add(line);
    reaction.accept(line);
  }
}
