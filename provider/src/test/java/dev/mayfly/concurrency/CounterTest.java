package dev.mayfly.concurrency;

import static dev.mayfly.testing.Eventually.eventually;
import static javax.cache.event.EventType.EXPIRED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.concurrency.Recorder.Heard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.cache.processor.EntryProcessor;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counters and locks, the uses in which one lost update is a wrong answer. */
class CounterTest extends Rig {
  private static final int THREADS = 4;
  private static final int ROUNDS = ON_REDIS ? 200 : 2000;
  private static final EntryProcessor<String, Long, Boolean> ADD_ONE =
      (entry, unused) -> {
        entry.setValue(entry.getValue() + 1);
        return true;
      };

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void noIncrementIsLostWhicheverWayItIsMade(boolean byValue) {
    assumeTrue(byValue || !ON_REDIS);
    var cache = open(PLAIN.withStoreByValue(byValue).withExpireAfterAccess(HOUR));
    cache.put(KEY, 0L);
    List<Runnable> ways =
        List.of(
            () -> cache.increment(KEY, 1, Lifetime.DEFAULT),
            () -> cache.invoke(KEY, ADD_ONE),
            () -> cache.invokeAll(Set.of(KEY), ADD_ONE).get(KEY).get(),
            () -> {
              for (long seen = -1; !cache.replace(KEY, seen, seen + 1); ) {
                seen = cache.get(KEY);
              }
            });

    Task.inParallel(
        THREADS, thread -> IntStream.range(0, ROUNDS).forEach(i -> ways.get(i % 4).run()));

    assertThat(cache.get(KEY)).isEqualTo((long) THREADS * ROUNDS);
  }

  @Test
  @Tag(HEAP)
  void replaceNoticesAValueThatWasChangedInPlaceDuringItsComparison() {
    var cache = open(MayflyConfiguration.of(String.class, Object.class).withStoreByValue(false));
    List<String> lines = new ArrayList<>(List.of("a"));
    cache.put(KEY, lines);
    Gate gate = gate();
    Object expected =
        new Object() {
          @Override
          public boolean equals(Object other) {
            boolean equal = List.of("a").equals(other);
            gate.pass();
            return equal;
          }

          @Override
          public int hashCode() {
            return List.of("a").hashCode();
          }
        };
    Task replace = gate.stop(() -> assertThat(cache.replace(KEY, expected, "b")).isFalse());

    cache.invoke(
        KEY,
        (entry, unused) -> {
          lines.add("c");
          entry.setValue(lines);
          return null;
        });
    gate.open();

    replace.join();
    assertThat(cache.get(KEY)).isEqualTo(List.of("a", "c"));
  }

  @Test
  @Tag(HEAP)
  void incrementsAreCountedOnceWhileWindowsExpireUnderThem() {
    var listener = new Recorder();
    var cache = open(PLAIN.withListener(listener.listening(false)));

    Task.inParallel(
        THREADS,
        thread -> {
          for (int i = 0; i < ROUNDS; i++) {
            cache.increment(KEY, 1, Lifetime.of(TTL));
            clock.advance(Duration.ofMillis(1));
          }
        });
    clock.advance(TTL);

    eventually("the last window ends", () -> cache.size() == 0);
    int events = THREADS * ROUNDS + (int) cache.statistics().expirations();
    assertThat(
            listener.await(events).stream()
                .filter(event -> event.type() == EXPIRED)
                .mapToLong(Heard::before)
                .sum())
        .isEqualTo((long) THREADS * ROUNDS);
  }

  @Test
  void lockHasOneHolderAtATime() {
    var cache = open(PLAIN);
    var holders = new AtomicInteger();

    Task.inParallel(
        THREADS,
        thread -> {
          for (int i = 0; i < ROUNDS; i++) {
            if (cache.setIfAbsent(KEY, (long) thread, Lifetime.of(HOUR))) {
              assertThat(holders.incrementAndGet()).isOne();
              holders.decrementAndGet();
              assertThat(cache.remove(KEY, (long) thread)).isTrue();
            }
          }
        });
  }

  @Test
  @Tag(HEAP)
  void expiredLockGoesToExactlyOneOfThoseWhoWantIt() {
    var cache = open(PLAIN);
    for (int round = 0; round < 50; round++) {
      var winners = new AtomicInteger();

      Task.inParallel(
          THREADS,
          thread -> winners.addAndGet(cache.setIfAbsent(KEY, 1L, Lifetime.of(TTL)) ? 1 : 0));

      assertThat(winners).hasValue(1);
      clock.advance(TTL);
    }
  }

  @Test
  @Tag(HEAP)
  void cacheThatMayNotEvictNeverPassesItsBound() {
    var cache = open(PLAIN.withMaxEntries(100).withEviction(false));
    var accepted = new AtomicInteger();

    Task.inParallel(
        THREADS,
        thread -> {
          for (int i = 0; i < 100; i++) {
            String key = thread + "/" + i;
            accepted.addAndGet(catchThrowable(() -> cache.put(key, 1L)) == null ? 1 : 0);
          }
        });

    assertThat(accepted).hasValue(100);
    assertThat(cache.size()).isEqualTo(100);
  }
}
