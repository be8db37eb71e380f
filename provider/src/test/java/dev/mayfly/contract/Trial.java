package dev.mayfly.contract;

import static dev.mayfly.MayflyCache.NO_DEADLINE;
import static dev.mayfly.MayflyCache.NO_KEY;
import static dev.mayfly.contract.Operations.KEY;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyStatistics;
import dev.mayfly.contract.Operation.Outcome;
import dev.mayfly.contract.Setup.Feature;
import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** One operation on one entry of a new cache, checked against its line of the table. */
final class Trial implements AutoCloseable {
  enum Before {
    ABSENT,
    DEAD,
    /** Live, with whatever deadline the cache is configured to give. */
    PUT,
    EXPLICITLY_TIMED,
    EXPLICITLY_ETERNAL;

    boolean isLive() {
      return this != ABSENT && this != DEAD;
    }
  }

  private static final long LAST_VALUE = 99;
  private static final String TAG = "t";

  private final StoreContract store;
  private final Setup setup;
  private final Before before;
  private final RecordingSource<String, Long> source = new RecordingSource<>(key -> 7L);
  private final RecordingListener<String, Long> listener = new RecordingListener<>();
  private final List<String> policyCalls = new CopyOnWriteArrayList<>();
  private final MayflyCache<String, Long> cache;

  private long oldDeadline = NO_KEY;
  private long startMillis;
  private long endMillis;

  Trial(StoreContract store, Setup setup, Before before) {
    this.store = store;
    this.setup = setup;
    this.before = before;
    var configuration = setup.configuration(policyCalls::add);
    var whole =
        store.create(setup.has(Feature.SOURCE) ? source.behind(configuration) : configuration);
    cache = setup.has(Feature.TAGGED) ? whole.tagged(TAG) : whole;
    if (setup.has(Feature.SYNCHRONOUS)) {
      cache.registerCacheEntryListener(listener.synchronous());
    } else if (setup.has(Feature.ASYNCHRONOUS)) {
      cache.registerCacheEntryListener(listener.asynchronous());
    }
  }

  void check(Operation operation) throws Exception {
    prepare();
    Outcome expected = lineOf(operation);
    MayflyStatistics oldCounts = cache.statistics();

    startMillis = store.now();
    String result = operation.resultOn(cache);
    endMillis = store.now();
    List<String> heardInTime = listener.drain();

    assertThat(result).as("result").isEqualTo(expected.result());
    assertThat(countsSince(oldCounts)).as("statistics").isEqualTo(expected.counts());
    assertThat(source.drain())
        .as("loader and writer")
        .isEqualTo(setup.has(Feature.SOURCE) ? expected.sourceCalls() : List.of());
    checkPolicyCalls(expected);
    checkDeadline(expected);
    assertThat(cache.containsKey(KEY)).as("presence").isEqualTo(expected.value() != null);
    assertThat(cache.getAndSet(KEY, LAST_VALUE, Lifetime.FOREVER))
        .as("value")
        .isEqualTo(expected.value());
    assertThat(cache.size()).as("size after one more write").isEqualTo(1);
    if (setup.has(Feature.SYNCHRONOUS) || setup.has(Feature.ASYNCHRONOUS)) {
      checkEvents(operation, expected, heardInTime);
    }
    if (setup.has(Feature.TAGGED)) {
      assertThat(cache.invalidateTag(TAG)).as("entries with the tag").isOne();
    }
  }

  private void prepare() {
    switch (before) {
      case ABSENT -> {}
      case DEAD -> cache.set(KEY, 1L, Lifetime.of(Duration.ofMillis(1)));
      case PUT -> cache.put(KEY, 1L);
      case EXPLICITLY_TIMED -> cache.set(KEY, 1L, Lifetime.of(Duration.ofMinutes(30)));
      case EXPLICITLY_ETERNAL -> cache.set(KEY, 1L, Lifetime.FOREVER);
    }
    if (before.isLive()) {
      oldDeadline = cache.pexpireTime(KEY);
    }
    if (before != Before.ABSENT) {
      // Kills the dead entry, and tells a live one's kept deadline from a renewed one.
      store.pass(Duration.ofMillis(2));
    }
    source.drain();
    policyCalls.clear();
  }

  private Outcome lineOf(Operation operation) {
    String loader = setup.has(Feature.SOURCE) ? "+loader" : "";
    return before.isLive()
        ? operation.outcome("live" + loader, "live", oldDeadline > 0 ? "timed" : "eternal")
        : operation.outcome("absent" + loader, "absent");
  }

  private List<String> countsSince(MayflyStatistics old) {
    MayflyStatistics now = cache.statistics();
    List<String> counts = new ArrayList<>();
    counts.addAll(nCopies((int) (now.hits() - old.hits()), "hit"));
    counts.addAll(nCopies((int) (now.misses() - old.misses()), "miss"));
    counts.addAll(nCopies((int) (now.puts() - old.puts()), "put"));
    counts.addAll(nCopies((int) (now.removals() - old.removals()), "removal"));
    counts.addAll(nCopies((int) (now.loads() - old.loads()), "load"));
    counts.addAll(nCopies((int) (now.evictions() - old.evictions()), "eviction"));
    return counts;
  }

  /** JCache lets a policy be asked only the question that applies, and only once. */
  private void checkPolicyCalls(Outcome expected) {
    if (setup.policy == Setup.Policy.CUSTOM && expected.deadline() != null) {
      boolean asks = expected.deadline().matches("create|update|access");
      assertThat(policyCalls)
          .as("expiry policy")
          .isEqualTo(asks ? List.of(expected.deadline()) : List.of());
    }
  }

  private void checkDeadline(Outcome expected) {
    String deadline = expected.deadline() == null ? "no entry" : expected.deadline();
    switch (deadline) {
      case "no entry" -> deadlineIs(NO_KEY);
      case "none" -> deadlineIs(NO_DEADLINE);
      case "kept" -> deadlineIs(oldDeadline);
      case "far" -> deadlineIs(Operations.FAR.toEpochMilli());
      case "5m" -> lifetimeIs(Operations.EARLIER);
      case "9h" -> lifetimeIs(Operations.LATER);
      case "create", "update", "access" -> {
        Duration configured = setup.lifetimeAfter(deadline);
        if (configured == null || (deadline.equals("access") && before != Before.PUT)) {
          deadlineIs(before.isLive() ? oldDeadline : NO_DEADLINE);
        } else {
          lifetimeIs(configured);
        }
      }
      default -> throw new IllegalArgumentException("The table has no deadline " + deadline);
    }
  }

  private void deadlineIs(long expected) {
    assertThat(cache.pexpireTime(KEY)).as("deadline").isEqualTo(expected);
  }

  private void lifetimeIs(Duration expected) {
    long slack = store.toleranceMillis();
    assertThat(cache.pexpireTime(KEY) - expected.toMillis())
        .as("start of a lifetime of %s", expected)
        .isBetween(startMillis - slack, endMillis + slack);
  }

  /** A key's events come in order, so once the last write's has come, none is outstanding. */
  private void checkEvents(Operation operation, Outcome outcome, List<String> heardInTime) {
    List<String> expected = new ArrayList<>();
    if (before != Before.ABSENT) {
      expected.add("CREATED k=1");
    }
    if (before == Before.DEAD) {
      expected.add("EXPIRED k=1");
    }
    expected.addAll(outcome.events());
    if (setup.has(Feature.SYNCHRONOUS)) {
      Predicate<String> awaited = event -> !event.startsWith("EXPIRED");
      assertThat(heardInTime.stream().filter(awaited))
          .as("events heard before the call returned")
          .isEqualTo(expected.stream().filter(awaited).toList());
    }

    List<String> heard = new ArrayList<>(heardInTime);
    do {
      heard.addAll(listener.await(1));
    } while (!heard.get(heard.size() - 1).endsWith(String.valueOf(LAST_VALUE)));
    heard.remove(heard.size() - 1);
    if (operation.name().equals("clear") && !heard.contains("EXPIRED k=1")) {
      // Like FLUSHDB, it may drop a dead entry before anyone has reported it.
      expected.remove("EXPIRED k=1");
    }
    assertThat(heard).as("events").isEqualTo(expected);
  }

  @Override
  public void close() {
    cache.close();
  }
}
