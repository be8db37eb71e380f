package dev.mayfly.contract;

import static dev.mayfly.MayflyCache.NO_DEADLINE;
import static dev.mayfly.MayflyCache.NO_KEY;
import static dev.mayfly.contract.Operations.KEY;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.contract.Operation.Outcome;
import dev.mayfly.testing.FunctionalPolicy;
import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingLog;
import dev.mayfly.testing.RecordingSource;
import dev.mayfly.testing.TestCaches;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.cache.CacheManager;
import javax.cache.configuration.Factory;
import javax.cache.event.CacheEntryListenerException;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.expiry.TouchedExpiryPolicy;
import javax.cache.integration.CacheLoaderException;
import javax.cache.integration.CacheWriterException;
import javax.cache.processor.EntryProcessorException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Rules that hold on every path, tried on each line of {@link Operations} that they concern. */
final class EveryOperationTest {
  private static final MayflyConfiguration<String, Long> PLAIN =
      MayflyConfiguration.of(String.class, Long.class).withStatistics(true);
  private static final Duration HOUR = Duration.ofHours(1);
  private static final javax.cache.expiry.Duration JCACHE_HOUR =
      new javax.cache.expiry.Duration(HOURS, 1);

  @RegisterExtension final TestCaches caches = new TestCaches();
  @RegisterExtension final RecordingLog log = new RecordingLog();

  private final RecordingSource<String, Long> source = new RecordingSource<>(key -> 7L);
  private final RecordingListener<String, Long> listener = new RecordingListener<>();

  /** A line of the table, for a cache that reads and writes through. */
  record Line(Operation operation, boolean live) {
    Outcome outcome() {
      return live
          ? operation.outcome("live+loader", "live", "timed")
          : operation.outcome("absent+loader", "absent");
    }

    boolean asksThePolicy(String occasions) {
      return outcome().value() != null && outcome().deadline().matches(occasions);
    }

    void run(MayflyCache<String, Long> cache) throws Exception {
      assertThat(operation.resultOn(cache)).as("result").isEqualTo(outcome().result());
    }

    /** Returns what the call threw, out of the wrappers of loadAll's future and invokeAll. */
    Throwable failure(MayflyCache<String, Long> cache) {
      Throwable thrown = catchThrowable(() -> operation.call().on(cache));
      return thrown instanceof ExecutionException || thrown instanceof EntryProcessorException
          ? thrown.getCause()
          : thrown;
    }

    @Override
    public String toString() {
      return operation.name() + (live ? ", live" : ", absent");
    }
  }

  static Stream<Line> lines() {
    return Operations.all().flatMap(o -> Stream.of(new Line(o, false), new Line(o, true)));
  }

  private static Stream<Line> lines(Predicate<Line> concerned) {
    return lines().filter(concerned);
  }

  static Stream<Line> linesThatAskThePolicy() {
    return lines(line -> line.asksThePolicy("create|update|access"));
  }

  static Stream<Line> linesThatCallTheSource() {
    return lines(line -> !line.outcome().sourceCalls().isEmpty());
  }

  static Stream<Line> linesThatFireEvents() {
    return lines(line -> !line.outcome().events().isEmpty());
  }

  /** Returns a cache with the entry that the line starts from, and a listener that came later. */
  private MayflyCache<String, Long> cacheFor(Line line, Factory<ExpiryPolicy> policy) {
    var cache = caches.create(source.behind(PLAIN).withExpiryPolicy(policy));
    if (line.live()) {
      cache.put(KEY, 1L);
    }
    source.drain();
    cache.registerCacheEntryListener(listener.synchronous());
    caches.clock.advance(Duration.ofMillis(1));
    return cache;
  }

  private MayflyCache<String, Long> cacheFor(Line line) {
    return cacheFor(line, TouchedExpiryPolicy.factoryOf(JCACHE_HOUR));
  }

  private static Long peek(MayflyCache<String, Long> cache) {
    return cache.containsKey(KEY) ? cache.getAndExpire(KEY, Lifetime.KEEP) : null;
  }

  @ParameterizedTest
  @MethodSource("linesThatAskThePolicy")
  void hugeDurationKeepsTheEntry(Line line) throws Exception {
    var huge = new javax.cache.expiry.Duration(DAYS, Long.MAX_VALUE);
    List<Factory<ExpiryPolicy>> policies =
        List.of(TouchedExpiryPolicy.factoryOf(huge), () -> new FunctionalPolicy(occasion -> huge));
    for (Factory<ExpiryPolicy> policy : policies) {
      var cache = cacheFor(line, policy);

      line.run(cache);
      caches.clock.advance(Duration.ofDays(1000 * 365));

      assertThat(peek(cache)).isEqualTo(line.outcome().value());
    }
  }

  @ParameterizedTest
  @MethodSource("linesThatAskThePolicy")
  void throwingPolicyFailsNoCallAndLeavesTheDeadlineAlone(Line line) throws Exception {
    var cache =
        cacheFor(
            line,
            () ->
                new FunctionalPolicy(
                    occasion -> {
                      if (occasion.equals(line.outcome().deadline())) {
                        throw new IllegalStateException();
                      }
                      return JCACHE_HOUR;
                    }));
    long deadline = line.live() ? cache.pexpireTime(KEY) : NO_DEADLINE;

    line.run(cache);

    assertThat(peek(cache)).isEqualTo(line.outcome().value());
    assertThat(cache.pexpireTime(KEY)).isEqualTo(deadline);
    assertThat(listener.drain()).isEqualTo(line.outcome().events());
    assertThat(log.messages()).singleElement().asString().contains("expiry policy", "'orders'");
  }

  @ParameterizedTest
  @MethodSource("linesThatAskThePolicy")
  void zeroDurationEndsTheEntryAfterTheCallHasDoneItsWork(Line line) throws Exception {
    Outcome outcome = line.outcome();
    var cache =
        cacheFor(
            line,
            () ->
                new FunctionalPolicy(
                    occasion ->
                        occasion.equals(outcome.deadline())
                            ? javax.cache.expiry.Duration.ZERO
                            : JCACHE_HOUR));

    line.run(cache);

    assertThat(cache.pexpireTime(KEY)).isEqualTo(NO_KEY);
    assertThat(source.drain()).isEqualTo(outcome.sourceCalls());
    if (line.live()) {
      List<String> events = new ArrayList<>(outcome.events());
      events.add("EXPIRED k=" + outcome.value());
      assertThat(listener.await(events.size())).isEqualTo(events);
    } else {
      assertThat(cache.statistics().puts()).isZero();
    }
    assertThat(listener.drain()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("linesThatCallTheSource")
  void failedLoaderOrWriterChangesNothing(Line line) {
    var cache = cacheFor(line);
    long deadline = cache.pexpireTime(KEY);
    long puts = cache.statistics().puts();
    source.refuse(KEY);

    boolean loads = line.outcome().sourceCalls().get(0).startsWith("load");
    assertThat(line.failure(cache))
        .isInstanceOf(loads ? CacheLoaderException.class : CacheWriterException.class)
        .hasMessageContaining("'orders'")
        .hasCauseInstanceOf(IllegalStateException.class);

    assertThat(peek(cache)).isEqualTo(line.live() ? 1L : null);
    assertThat(cache.pexpireTime(KEY)).isIn(deadline, deadline + (isIteration(line) ? 1 : 0));
    assertThat(listener.drain()).isEmpty();
    assertThat(cache.statistics().puts()).isEqualTo(puts);
    assertThat(cache.statistics().removals()).isZero();
  }

  /** Its {@code next()} is an access that has succeeded before the removal fails. */
  private static boolean isIteration(Line line) {
    return line.operation().name().contains("iterator");
  }

  @ParameterizedTest
  @MethodSource("linesThatFireEvents")
  void throwingListenerUndoesNothingAndStopsNoOtherListener(Line line) throws Exception {
    var cache = cacheFor(line);
    var throwing =
        new RecordingListener<String, Long>(
            event -> {
              throw new IllegalStateException();
            });
    var third = new RecordingListener<String, Long>();
    cache.registerCacheEntryListener(throwing.synchronous());
    cache.registerCacheEntryListener(third.synchronous());
    List<String> events = line.outcome().events();

    if (events.get(0).startsWith("EXPIRED")) {
      line.run(cache);
    } else {
      assertThat(line.failure(cache))
          .isInstanceOf(CacheEntryListenerException.class)
          .hasCauseInstanceOf(IllegalStateException.class);
    }

    assertThat(peek(cache)).isEqualTo(line.outcome().value());
    assertThat(listener.await(events.size())).isEqualTo(events);
    assertThat(third.await(events.size())).isEqualTo(events);
  }

  @Test
  void closedCacheRefusesEveryOperation() {
    var cache = caches.create(source.behind(PLAIN));
    cache.close();

    assertThat(lines())
        .allSatisfy(
            line ->
                assertThat(line.failure(cache))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("'orders' is closed"));
  }

  @Test
  void samplerReportsEveryUnreadEntryHoweverItGotItsDeadline() throws Exception {
    CacheManager manager = caches.manager(Map.of());
    List<String> expected = new ArrayList<>();
    for (Line line : lines(each -> each.outcome().value() != null).toList()) {
      var configuration = source.behind(PLAIN).withExpireAfterAccess(HOUR);
      var cache = MayflyCache.of(manager.createCache(line.toString(), configuration));
      if (line.live()) {
        // Later than any that the operation gives, so that the sampler has to hear of the change.
        cache.set(KEY, 1L, Lifetime.of(Duration.ofDays(2)));
      }
      line.operation().resultOn(cache);
      long pttl = cache.pttl(KEY);
      if (pttl > 0 && pttl < Duration.ofDays(1).toMillis()) {
        expected.add("EXPIRED k=" + peek(cache));
        cache.registerCacheEntryListener(listener.synchronous());
      }
    }

    caches.clock.advance(Duration.ofDays(1));

    assertThat(expected).hasSizeGreaterThan(40);
    assertThat(listener.await(expected.size())).containsExactlyInAnyOrderElementsOf(expected);
  }
}
