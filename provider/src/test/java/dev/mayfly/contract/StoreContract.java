package dev.mayfly.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.RefreshBy;
import dev.mayfly.MayflyEntry;
import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingSource;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.cache.CacheManager;
import javax.cache.integration.CacheWriterException;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * What a cache must do on any store, seen through the public API: the table in {@link Operations}
 * on every {@link Setup}, and the few rules that involve several keys or calls. A store's test
 * extends this class and says how time passes there.
 */
public abstract class StoreContract {
  private static final MayflyConfiguration<String, Long> PLAIN =
      MayflyConfiguration.of(String.class, Long.class).withStatistics(true);
  private static final Duration HOUR = Duration.ofHours(1);

  private final RecordingSource<String, Long> source =
      new RecordingSource<>(key -> key.equals("unknown") ? null : 7L);

  /** Returns an open manager whose caches are on the store. The subclass closes it. */
  protected abstract CacheManager manager();

  /** Returns the time on the store's clock, in Unix milliseconds. */
  protected abstract long now();

  /** Lets at least this much time pass on the store's clock. It is never more than a few ms. */
  protected abstract void pass(Duration duration);

  /** Returns how far the store's clock may be from {@link #now}. */
  protected long toleranceMillis() {
    return 0;
  }

  /** Whether the store can run this setup. See {@link Setup#needsHeap}. */
  protected boolean supports(Setup setup) {
    return true;
  }

  final <K, V> MayflyCache<K, V> create(MayflyConfiguration<K, V> configuration) {
    return MayflyCache.of(manager().createCache("contract-" + UUID.randomUUID(), configuration));
  }

  @TestFactory
  protected Stream<DynamicNode> everyOperationDoesWhatTheTableSays() {
    return Arrays.stream(Setup.values())
        .filter(this::supports)
        .map(setup -> dynamicContainer(setup.name(), Operations.all().map(o -> test(setup, o))));
  }

  private DynamicNode test(Setup setup, Operation operation) {
    return dynamicTest(
        operation.name(),
        () -> {
          for (Trial.Before before : Trial.Before.values()) {
            try (Trial trial = new Trial(this, setup, before)) {
              trial.check(operation);
            } catch (Exception | AssertionError e) {
              throw new AssertionError(
                  "%s, entry %s, setup %s: %s".formatted(operation.name(), before, setup, e), e);
            }
          }
        });
  }

  /** Returns a cache in front of the source, with the entries "live" and "dead". */
  private MayflyCache<String, Long> mixed() {
    var cache = create(source.behind(PLAIN));
    cache.set("live", 1L, Lifetime.of(HOUR));
    cache.set("dead", 1L, Lifetime.of(Duration.ofMillis(1)));
    pass(Duration.ofMillis(2));
    source.drain();
    return cache;
  }

  private static Map<String, Long> contents(MayflyCache<String, Long> cache) {
    List<Map.Entry<String, Long>> entries = new ArrayList<>();
    cache.forEach(entry -> entries.add(Map.entry(entry.getKey(), entry.getValue())));
    return entries.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  @Test
  protected void getAllLoadsEveryMissingKeyInOneCall() {
    var cache = mixed();

    assertThat(cache.getAll(Set.of("live", "dead", "a", "b", "unknown")))
        .isEqualTo(Map.of("live", 1L, "dead", 7L, "a", 7L, "b", 7L));
    assertThat(source.drain()).containsExactly("loadAll a b dead unknown");
    assertThat(cache.statistics().hits()).isEqualTo(1);
    assertThat(cache.statistics().misses()).isEqualTo(4);
    assertThat(contents(cache)).containsOnlyKeys("live", "dead", "a", "b");
  }

  @Test
  protected void computeAllIfAbsentAsksOnceForTheMissesAndWritesThemTogether() {
    var cache = mixed();
    List<Set<String>> asked = new ArrayList<>();

    Map<String, Long> values =
        cache.computeAllIfAbsent(
            Set.of("live", "dead", "a", "unknown"),
            Lifetime.DEFAULT,
            keys -> {
              asked.add(keys);
              return Map.of("dead", 2L, "a", 3L, "live", 4L, "unasked", 5L);
            });

    assertThat(values).isEqualTo(Map.of("live", 1L, "dead", 2L, "a", 3L));
    assertThat(asked).containsExactly(Set.of("dead", "a", "unknown"));
    assertThat(source.drain()).containsExactly("writeAll a=3 dead=2");
    assertThat(contents(cache)).isEqualTo(values);
  }

  @Test
  protected void invalidateTagDropsAndCountsOnlyTheLiveEntriesThatCarryIt() {
    var cache = mixed();
    cache.tagged("t", "u").putAll(Map.of("a", 1L, "b", 1L));
    cache.tagged("t").set("gone", 1L, Lifetime.of(Duration.ofMillis(1)));
    cache.tagged("u").put("b", 2L);
    pass(Duration.ofMillis(2));
    source.drain();

    assertThat(cache.invalidateTag("t")).isOne();

    assertThat(cache.keys("*")).containsExactlyInAnyOrder("live", "b");
    assertThat(source.drain()).isEmpty();
    assertThat(cache.statistics().removals()).isOne();
  }

  @Test
  protected void refreshUpdatesOrDropsEachDueEntryWithoutTheWriter() {
    var refreshing = PLAIN.withExpireAfterWrite(HOUR).withRefreshAfterWrite(Duration.ofMillis(1));
    var cache = create(source.behind(refreshing.withRefreshBy(RefreshBy.CALLER)));
    cache.tagged("t").putAll(Map.of("a", 1L, "unknown", 1L));
    long oldDeadline = cache.pexpireTime("a");
    var listener = new RecordingListener<String, Long>();
    cache.registerCacheEntryListener(listener.synchronous());
    source.drain();
    pass(Duration.ofMillis(2 + toleranceMillis()));

    assertThat(cache.getAll(Set.of("a", "unknown"))).isEqualTo(Map.of("a", 7L));

    assertThat(source.drain()).containsExactly("loadAll a unknown");
    assertThat(listener.drain()).containsExactlyInAnyOrder("UPDATED a=1>7", "REMOVED unknown=1");
    assertThat(cache.pexpireTime("a")).isGreaterThan(oldDeadline);
    assertThat(cache.statistics().hits()).isEqualTo(2);
    assertThat(cache.statistics().refreshes()).isEqualTo(2);
    assertThat(cache.invalidateTag("t")).isOne();
  }

  @Test
  protected void removeAllDeletesOnlyLiveEntriesFromTheSource() {
    mixed().removeAll();

    assertThat(source.drain()).containsExactly("deleteAll live");
  }

  @Test
  protected void partlyFailedPutAllKeepsExactlyWhatWasWritten() {
    var cache = create(source.behind(PLAIN));
    cache.putAll(Map.of("a", 1L, "b", 1L));
    var listener = new RecordingListener<String, Long>();
    cache.registerCacheEntryListener(listener.synchronous());
    source.refuse("b");
    source.refuse("d");

    assertThatThrownBy(() -> cache.putAll(Map.of("a", 2L, "b", 2L, "c", 2L, "d", 2L)))
        .isInstanceOf(CacheWriterException.class);
    assertThat(listener.drain()).containsExactlyInAnyOrder("UPDATED a=1>2", "CREATED c=2");
    assertThat(cache.statistics().puts()).isEqualTo(4);
    assertThat(contents(cache)).isEqualTo(Map.of("a", 2L, "b", 1L, "c", 2L));
  }

  @Test
  protected void partlyFailedRemoveAllKeepsExactlyWhatWasNotDeleted() {
    var cache = create(source.behind(PLAIN));
    cache.putAll(Map.of("a", 1L, "b", 1L, "c", 1L));
    var listener = new RecordingListener<String, Long>();
    cache.registerCacheEntryListener(listener.synchronous());
    source.refuse("b");

    assertThatThrownBy(() -> cache.removeAll(Set.of("a", "b")))
        .isInstanceOf(CacheWriterException.class);
    assertThat(contents(cache)).containsOnlyKeys("b", "c");
    assertThatThrownBy(cache::removeAll).isInstanceOf(CacheWriterException.class);
    assertThat(contents(cache)).containsOnlyKeys("b");
    assertThat(listener.drain()).containsExactly("REMOVED a=1", "REMOVED c=1");
    assertThat(cache.statistics().removals()).isEqualTo(2);
  }

  @Test
  protected void bulkCallsAndIterationReachEveryOneOfManyEntries() {
    var cache = create(PLAIN);
    Map<String, Long> entries =
        LongStream.range(0, 5000)
            .boxed()
            .collect(Collectors.toMap(String::valueOf, Function.identity()));

    cache.putAll(entries);
    assertThat(cache.size()).isEqualTo(5000);
    assertThat(cache.getAll(entries.keySet())).isEqualTo(entries);
    assertThat(contents(cache)).isEqualTo(entries);
    cache.removeAll();
    assertThat(cache.size()).isZero();
    assertThat(cache.statistics().removals()).isEqualTo(5000);
  }

  @Test
  protected void everyViewOfADeadlineAgrees() {
    var cache = create(PLAIN);
    long start = now();
    Instant deadline = Instant.ofEpochMilli(start).plus(HOUR);
    cache.set("k", 1L, Lifetime.until(deadline));

    long pttl = cache.pttl("k");
    long ttl = cache.ttl("k");
    long least = HOUR.toMillis() - (now() - start) - toleranceMillis();
    assertThat(pttl).isBetween(least, HOUR.toMillis() + toleranceMillis());
    assertThat(ttl).isBetween((least + 500) / 1000, HOUR.toSeconds());
    assertThat(cache.pexpireTime("k")).isEqualTo(deadline.toEpochMilli());
    assertThat(deadlineOf(cache.iterator().next())).contains(deadline);
    Optional<Instant> inProcessor = cache.invoke("k", (entry, arguments) -> deadlineOf(entry));
    assertThat(inProcessor).contains(deadline);
  }

  private static Optional<Instant> deadlineOf(javax.cache.Cache.Entry<String, Long> entry) {
    MayflyEntry<?, ?> unwrapped = entry.unwrap(MayflyEntry.class);
    return unwrapped.deadline();
  }

  @Test
  protected void changingAValueOutsideTheCacheLeavesTheStoredOneAlone() {
    var cache = create(MayflyConfiguration.of(String.class, int[].class));
    int[] value = {1};
    cache.put("k", value);

    value[0]++;
    cache.get("k")[0]++;
    cache.getAll(Set.of("k")).get("k")[0]++;
    cache.getAndExpire("k", Lifetime.of(HOUR))[0]++;
    cache.iterator().next().getValue()[0]++;
    cache.invoke("k", (entry, arguments) -> entry.getValue()[0]++);
    cache.computeIfAbsent("k", Lifetime.DEFAULT, key -> value)[0]++;
    cache.computeIfAbsent("computed", Lifetime.DEFAULT, key -> new int[] {1})[0]++;

    assertThat(cache.get("k")).containsExactly(1);
    assertThat(cache.get("computed")).containsExactly(1);
  }
}
