package dev.mayfly.concurrency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import dev.mayfly.Lifetime;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** More callbacks block at once than there are carrier threads, which a held monitor would pin. */
class VirtualThreadTest extends Rig {
  private static final int THREADS = ON_REDIS ? 70 : 300;

  private final Gate gate = gate();

  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "LOAD_ALL")
  void loadsOverlap(Load load) throws Exception {
    var cache = open(readThrough());
    backend.onLoad = key -> gate.pass();

    assertOverlap(key -> load.call(cache, key));
  }

  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "REMOVE_ALL")
  void writersOverlap(Write write) throws Exception {
    assumeVirtualThreads();
    var cache = open(writeThrough());
    keys().forEach(key -> write.arrange(cache, key));
    backend.onWrite = key -> gate.pass();

    assertOverlap(key -> write.call(cache, key));
  }

  @Test
  void synchronousListenersOverlap() throws Exception {
    var listener = new Recorder();
    listener.onEvent = event -> gate.pass();
    var cache = open(PLAIN.withListener(listener.listening(true)));

    assertOverlap(key -> cache.put(key, 1L));
  }

  private static Stream<String> keys() {
    return IntStream.range(0, THREADS).mapToObj(String::valueOf);
  }

  @Test
  void noWaiterForOneKeyMissesItsWakeUp() throws Exception {
    var cache = open(PLAIN);
    ThreadFactory virtual = virtualThreads();
    Runnable increments =
        () -> IntStream.range(0, 20).forEach(i -> cache.increment(KEY, 1, Lifetime.DEFAULT));
    Stream.generate(() -> Task.start(virtual, increments)).limit(500).toList().forEach(Task::join);
    assertThat(cache.get(KEY)).isEqualTo(10_000);
  }

  private static void assumeVirtualThreads() {
    assumeTrue(Runtime.version().feature() >= 21, "Virtual threads came with Java 21.");
  }

  private static ThreadFactory virtualThreads() throws ReflectiveOperationException {
    assumeVirtualThreads();
    Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
    return (ThreadFactory)
        Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
  }

  private void assertOverlap(Consumer<String> call) throws ReflectiveOperationException {
    ThreadFactory virtual = virtualThreads();

    List<Task> calls = keys().map(key -> Task.start(virtual, () -> call.accept(key))).toList();
    gate.awaitArrivals(THREADS);
    gate.open();
    calls.forEach(Task::join);
  }

  /** Since Java 24 a monitor no longer pins, so this looks for one on any Java. */
  @ParameterizedTest
  @EnumSource
  void noCallbackRunsUnderAMonitor(Write write) {
    var listener = new Recorder();
    var cache =
        open(
            writeThrough()
                .withLoader(() -> backend)
                .withReadThrough(true)
                .withListener(listener.listening(true)));
    listener.onEvent = event -> assertNoMonitor();
    backend.onWrite = key -> assertNoMonitor();
    backend.onLoad = key -> assertNoMonitor();

    write.perform(cache, KEY);
    for (Load load : Load.values()) {
      load.call(cache, load.name());
    }

    assertThat(backend.loads).hasValue(Load.values().length);
  }

  private static void assertNoMonitor() {
    @SuppressWarnings("deprecation") // threadId() came with Java 19.
    long[] self = {Thread.currentThread().getId()};
    ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(self, true, false)[0];
    assertThat(info.getLockedMonitors()).isEmpty();
  }
}
