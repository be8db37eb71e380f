package dev.mayfly.snapshot;

import static dev.mayfly.testing.Eventually.eventually;
import static java.util.concurrent.CompletableFuture.runAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.ValueCodec;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A call that returns normally is in the snapshot, however late it is. */
final class SnapshotRaceTest extends SnapshotFixture {
  private final CompletableFuture<Void> reached = new CompletableFuture<>();
  private final CompletableFuture<Void> resumed = new CompletableFuture<>();

  interface Change extends BiConsumer<MayflyCache<Object, Object>, Object> {}

  private void pause() {
    reached.complete(null);
    resumed.join();
  }

  private static CompletableFuture<Void> start(Runnable call) {
    return runAsync(call, task -> new Thread(task).start());
  }

  static Stream<Named<Change>> changes() {
    return Stream.of(
        Named.of("put", (cache, key) -> cache.put(key, "new")),
        Named.of("remove", (cache, key) -> cache.remove(key)),
        Named.of("putAll", (cache, key) -> cache.putAll(Map.of(key, "new"))),
        Named.of("removeAll", (cache, key) -> cache.removeAll(Set.of(key))),
        Named.of("expire", (cache, key) -> cache.expire(key, Duration.ZERO)),
        Named.of("invoke", (cache, key) -> cache.invoke(key, (entry, arguments) -> "done")));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void changeThatMissesTheSnapshotIsRefused(Change change) {
    var cache = open(SAVED);
    Object slowKey =
        new Object() {
          @Override
          public int hashCode() {
            pause();
            return 1;
          }

          @Override
          public boolean equals(Object other) {
            return this == other;
          }
        };
    var late = start(() -> change.accept(cache, slowKey));
    reached.join();

    cache.close();
    resumed.complete(null);

    assertThatThrownBy(late::join).hasCauseInstanceOf(IllegalStateException.class);
  }

  @RepeatedTest(10)
  void lastWriteThatReturnedIsSaved() {
    var cache = open(SAVED);
    var returned = new AtomicInteger();
    var writer =
        start(
            () -> {
              for (int i = 1; i < Integer.MAX_VALUE; i++) {
                cache.put("count", i);
                returned.set(i);
              }
            });
    eventually("the writer writes", () -> returned.get() > 0);

    cache.close();

    assertThatThrownBy(writer::join).hasCauseInstanceOf(IllegalStateException.class);
    assertThat((Integer) open(SAVED).get("count")).isBetween(returned.get(), returned.get() + 1);
  }

  private CompletableFuture<Void> startSlowProcessor(MayflyCache<Object, Object> cache) {
    cache.putAll(Map.of("a", "old", "b", "other"));
    var processor =
        start(
            () ->
                cache.invoke(
                    "a",
                    (entry, arguments) -> {
                      pause();
                      entry.setValue("new");
                      return null;
                    }));
    reached.join();
    return processor;
  }

  @Test
  void closingWaitsForAProcessor() throws InterruptedException {
    var cache = open(SAVED);
    var processor = startSlowProcessor(cache);
    var closer = new Thread(cache::close);

    closer.start();
    eventually("closing waits", () -> LockSupport.getBlocker(closer) != null);
    resumed.complete(null);
    closer.join();

    processor.join();
    assertThat(open(SAVED).get("a")).isEqualTo("new");
  }

  @Test
  void entryIsLeftOutIfClosingStopsWaitingForItsProcessor() {
    var cache = open(SAVED);
    var processor = startSlowProcessor(cache);

    Thread.currentThread().interrupt();
    cache.close();
    assertThat(Thread.interrupted()).isTrue();
    resumed.complete(null);

    processor.join();
    assertThat(contentsOf(open(SAVED))).containsOnlyKeys("b");
  }

  @Test
  void runningLoadIsNotSaved() {
    var cache = open(SAVED);
    cache.put("b", "other");
    var unused =
        cache.async().computeIfAbsent("a", Lifetime.DEFAULT, key -> new CompletableFuture<>());

    cache.close();

    assertThat(contentsOf(open(SAVED))).containsOnlyKeys("b");
  }

  @Test
  void destroyingACacheWhileItIsSavedLeavesNoFile() throws InterruptedException {
    ValueCodec<Object> slow =
        new WarmRestartTest.Reversing() {
          @Override
          public byte[] encode(Object value) {
            pause();
            return super.encode(value);
          }
        };
    var cache = open(SAVED.withCodec(slow));
    cache.put("a", "value");
    var closing = start(cache::close);
    reached.join();
    var destroyer = new Thread(() -> cache.getCacheManager().destroyCache("orders"));

    destroyer.start();
    eventually("destroying waits", () -> destroyer.getState() == Thread.State.BLOCKED);
    resumed.complete(null);
    destroyer.join();
    closing.join();

    assertThat(files()).isEmpty();
  }
}
