package dev.mayfly.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.mayfly.benchmarks.Workload.Call;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

final class WorkloadTest {
  private static final int ENTRIES = 256;

  static Stream<Arguments> heapWorkloads() {
    return Catalog.rows().stream()
        .filter(row -> row.workload instanceof CacheWorkload && !row.workload.needsRedis())
        .flatMap(
            row ->
                row.contenders().stream()
                    .map(contender -> arguments(named(row.id(), row.workload), contender)));
  }

  @ParameterizedTest(name = "{0} on {1}")
  @MethodSource("heapWorkloads")
  void callsDoWhatTheirRowSays(CacheWorkload workload, Contender contender) {
    Call call = workload.with(ENTRIES).open(contender).callFor(0);

    assertThat(IntStream.range(0, 8).mapToObj(call::run)).noneMatch(Call::failed);
  }

  @Test
  void aHitThatMissesCountsAsFailed() {
    Workload workload = CacheWorkload.repeat(Operation.GET).with(ENTRIES).with(Traffic.ABSENT);

    assertThat(Call.failed(workload.open(Contender.MAP).callFor(0).run(0))).isTrue();
  }

  @ParameterizedTest
  @EnumSource(names = {"MAYFLY", "EHCACHE", "CACHE2K"})
  void theBoundReachesTheContender(Contender contender) {
    var cache = Caches.open(contender, Setup.of(100, Feature.TTL));

    IntStream.range(0, 1_000).forEach(key -> cache.put(key, key));

    assertThat(cache).hasSizeBetween(50, 150);
  }

  @ParameterizedTest
  @EnumSource(names = {"MAYFLY", "CAFFEINE", "EHCACHE", "CACHE2K"})
  void contendersCopyOnlyWhenAskedTo(Contender contender) {
    var byValue = Caches.open(contender, Setup.of(Setup.UNBOUNDED, Feature.BY_VALUE));
    var byReference = Caches.open(contender, Setup.of(100));
    var order = new Order(1);

    byValue.put(1, order);
    byReference.put(1, order);

    assertThat(byValue.get(1)).isNotSameAs(order).usingRecursiveComparison().isEqualTo(order);
    assertThat(byReference.get(1)).isSameAs(order);
  }

  @ParameterizedTest
  @EnumSource
  void aCopyByHandIsTheSameAsMayflys(Copied copied) {
    var get = new Copying(Operation.GET, copied);

    assertThat(get.open(Contender.COPY_BY_HAND).callFor(0).run(1))
        .usingRecursiveComparison()
        .isEqualTo(get.open(Contender.MAYFLY).callFor(0).run(1))
        .isEqualTo(copied.of(1));
  }

  @Test
  void overflowingTrafficAsksForMoreKeysThanFit() {
    int[] keys = Traffic.OVERFLOWING.sequence(ENTRIES, 0);

    assertThat(Arrays.stream(keys).distinct().count()).isGreaterThan(4 * ENTRIES);
  }

  @Test
  void aThreadAsksEveryContenderForTheSameKeys() {
    int[] keys = Traffic.ZIPF.sequence(ENTRIES, 0);

    assertThat(keys)
        .isEqualTo(Traffic.ZIPF.sequence(ENTRIES, 0))
        .isNotEqualTo(Traffic.ZIPF.sequence(ENTRIES, 1));
  }
}
