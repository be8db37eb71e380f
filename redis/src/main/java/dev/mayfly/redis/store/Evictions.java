package dev.mayfly.redis.store;

import dev.mayfly.redis.client.Client;
import dev.mayfly.redis.client.Replies;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Knows whether the servers evict keys. Where they never do, a tag's index cannot go before its
 * entries, and a tagged entry is read as cheaply as any other.
 */
final class Evictions {
  /** An operator can turn eviction on at any time. */
  private static final long TRUST_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final long AFTER_DOUBT_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final Client client;
  private final AtomicLong nextQuestionNanos = new AtomicLong(System.nanoTime());
  private volatile long ruledOutUntilNanos = System.nanoTime();

  Evictions(Client client) {
    this.client = client;
  }

  /** Answers from what the servers have lately said, and never waits. */
  boolean areRuledOut() {
    long now = System.nanoTime();
    long next = nextQuestionNanos.get();
    if (now - next >= 0 && nextQuestionNanos.compareAndSet(next, now + AFTER_DOUBT_NANOS)) {
      var unused = client.sendInfo("memory", "stats").thenAccept(infos -> hear(infos, now));
    }
    return now - ruledOutUntilNanos < 0;
  }

  private void hear(List<@Nullable Object> infos, long askedNanos) {
    if (!infos.isEmpty() && infos.stream().map(Replies::text).allMatch(Evictions::keepsAll)) {
      ruledOutUntilNanos = askedNanos + TRUST_NANOS;
      nextQuestionNanos.set(askedNanos + TRUST_NANOS / 2);
    }
  }

  private static boolean keepsAll(String info) {
    List<String> lines = info.lines().toList();
    return lines.contains("evicted_keys:0")
        && (lines.contains("maxmemory:0") || lines.contains("maxmemory_policy:noeviction"));
  }
}
