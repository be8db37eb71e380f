package dev.mayfly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.testing.RecordingSource;
import dev.mayfly.testing.TestCaches;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import javax.cache.CacheManager;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.management.CacheMXBean;
import javax.cache.management.CacheStatisticsMXBean;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statistics, with and without JMX, and the names and lives of MBeans. */
final class ManagementTest {
  private static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();
  private static final MayflyConfiguration<String, Long> PLAIN =
      MayflyConfiguration.of(String.class, Long.class);
  private static final MayflyConfiguration<String, Long> MANAGED =
      PLAIN.withStatistics(true).withManagement(true);

  @RegisterExtension final TestCaches caches = new TestCaches();
  private final CacheManager manager = caches.lazyManager();

  private MayflyCache<String, Long> create(
      String name, MayflyConfiguration<String, Long> configuration) {
    return MayflyCache.of(manager.createCache(name, configuration));
  }

  private ObjectName name(String type, String rest) throws JMException {
    return new ObjectName(
        "javax.cache:type=%s,CacheManager=%s,%s".formatted(type, manager.getURI(), rest));
  }

  private Set<ObjectName> names(String type) throws JMException {
    return SERVER.queryNames(name(type, "*"), null);
  }

  private static CacheStatisticsMXBean statistics(ObjectName name) {
    return JMX.newMXBeanProxy(SERVER, name, CacheStatisticsMXBean.class);
  }

  private CacheStatisticsMXBean statistics(String cacheName) throws JMException {
    return statistics(name("CacheStatistics", "Cache=" + cacheName));
  }

  private List<Long> putsOfEveryCache() throws JMException {
    return names("CacheStatistics").stream().map(name -> statistics(name).getCachePuts()).toList();
  }

  @Test
  void snapshotAndMBeanAgreeAndCountExactly() throws JMException {
    var cache = create("orders", MANAGED);
    LongStream.range(0, 3000).forEach(i -> cache.put("k" + i, i));
    LongStream.range(0, 4000).forEach(i -> cache.get("k" + i));
    LongStream.range(0, 500).forEach(i -> cache.remove("k" + i));

    MayflyStatistics counts = cache.statistics();
    CacheStatisticsMXBean bean = statistics("orders");

    assertThat(counts.hits()).isEqualTo(bean.getCacheHits()).isEqualTo(3000);
    assertThat(counts.misses()).isEqualTo(bean.getCacheMisses()).isEqualTo(1000);
    assertThat(counts.puts()).isEqualTo(bean.getCachePuts()).isEqualTo(3000);
    assertThat(counts.removals()).isEqualTo(bean.getCacheRemovals()).isEqualTo(500);
    assertThat(counts.size()).isEqualTo(2500);
    assertThat(bean.getCacheGets()).isEqualTo(4000);
    assertThat(bean.getCacheHitPercentage()).isEqualTo(75);
    assertThat(bean.getCacheMissPercentage()).isEqualTo(25);
    assertThat(bean.getAveragePutTime()).isPositive();
  }

  @Test
  void snapshotDoesNotFollowTheCache() {
    var cache = create("orders", MANAGED);
    MayflyStatistics before = cache.statistics();

    cache.put("k", 1L);

    assertThat(before.puts()).isZero();
    assertThat(before.size()).isZero();
  }

  @Test
  void expiryIsNeitherARemovalNorAnEviction() throws JMException {
    var cache = create("orders", MANAGED.withExpireAfterWrite(Duration.ofSeconds(1)));
    List.of("read", "overwritten", "removed", "expired").forEach(key -> cache.put(key, 1L));
    cache.expire("expired", Duration.ZERO);
    caches.clock.advance(Duration.ofSeconds(1));

    cache.get("read");
    cache.put("overwritten", 2L);
    cache.remove("removed");

    assertThat(cache.statistics().lazyExpirations()).isEqualTo(4);
    assertThat(cache.statistics().expirations()).isEqualTo(4);
    assertThat(statistics("orders").getCacheRemovals()).isZero();
    assertThat(statistics("orders").getCacheEvictions()).isZero();
  }

  @Test
  void loadsAndExpirationsAreCountedEvenWithStatisticsOff() {
    var cache = create("orders", new RecordingSource<String, Long>(key -> 7L).behind(PLAIN));

    cache.get("k");
    cache.expire("k", Duration.ZERO);

    assertThat(cache.statistics().loads()).isEqualTo(1);
    assertThat(cache.statistics().expirations()).isEqualTo(1);
    assertThat(cache.statistics().misses()).isZero();
  }

  @Test
  void callsAreCountedOnlyWhileStatisticsAreOn() throws JMException {
    var cache = create("orders", PLAIN);
    cache.put("k", 1L);

    manager.enableStatistics("orders", true);
    manager.enableStatistics("orders", true);
    cache.put("k", 2L);
    assertThat(putsOfEveryCache()).containsExactly(1L);

    manager.enableStatistics("orders", false);
    cache.put("k", 3L);
    assertThat(putsOfEveryCache()).isEmpty();
    assertThat(cache.statistics().puts()).isEqualTo(1);
  }

  @Test
  void clearingTheMBeanStartsTheCountsAgain() throws JMException {
    var cache = create("orders", MANAGED);
    cache.put("k", 1L);
    cache.get("k");

    statistics("orders").clear();

    assertThat(cache.statistics().puts()).isZero();
    assertThat(statistics("orders").getCacheHitPercentage()).isZero();
    assertThat(statistics("orders").getAverageGetTime()).isZero();
    assertThat(cache.statistics().size()).isEqualTo(1);
  }

  @Test
  @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
  void configurationAndItsMBeanFollowTheSwitches() throws JMException {
    var cache = create("orders", PLAIN);

    manager.enableManagement("orders", true);
    CacheMXBean bean =
        JMX.newMXBeanProxy(SERVER, name("CacheConfiguration", "Cache=orders"), CacheMXBean.class);
    assertThat(bean.getValueType()).isEqualTo("java.lang.Long");
    assertThat(bean.isStatisticsEnabled()).isFalse();
    manager.enableStatistics("orders", true);
    assertThat(bean.isStatisticsEnabled()).isTrue();
    manager.enableManagement("orders", false);

    assertThat(names("CacheConfiguration")).isEmpty();
    assertThat(cache.getConfiguration(CompleteConfiguration.class).isManagementEnabled()).isFalse();
    assertThat(cache.getConfiguration(CompleteConfiguration.class).isStatisticsEnabled()).isTrue();
  }

  @Test
  void everyNameGetsMBeansOfItsOwn() throws JMException {
    List<String> cacheNames =
        List.of("a.b", "a:b", "a,b", "a=b", "a\nb", "c*d", "e?f", "g\"h", "*", "", "x,instance=2");
    for (int i = 0; i < cacheNames.size(); i++) {
      var cache = create(cacheNames.get(i), MANAGED);
      LongStream.range(0, i).forEach(value -> cache.put("k", value));
    }

    assertThat(putsOfEveryCache()).hasSameSizeAs(cacheNames).doesNotHaveDuplicates();
    assertThat(names("CacheConfiguration")).hasSameSizeAs(cacheNames);

    manager.destroyCache("*");
    manager.destroyCache("a:b");
    assertThat(putsOfEveryCache()).containsExactlyInAnyOrder(0L, 2L, 3L, 4L, 5L, 6L, 7L, 9L, 10L);
    manager.close();
    assertThat(names("*")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.b", "a:b", "a,b", "a=b", "a\nb"})
  void standardNameIsUsedWhereItIsFree(String cacheName) throws JMException {
    create(cacheName, MANAGED);

    assertThat(names("*"))
        .containsExactlyInAnyOrder(
            name("CacheStatistics", "Cache=a.b"), name("CacheConfiguration", "Cache=a.b"));
  }

  @Test
  void managersUriMayHoldCharactersThatJmxReserves() throws JMException {
    caches
        .provider
        .getCacheManager(URI.create("shop://eu/a,b?c=*"), null)
        .createCache("odd-uri", MANAGED);

    assertThat(SERVER.queryNames(new ObjectName("javax.cache:Cache=odd-uri,*"), null)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void closingOneClassLoadersManagerLeavesTheOthersMBeans(boolean firstCloses) throws Exception {
    try (var loader = new URLClassLoader(new URL[0])) {
      CacheManager second = caches.provider.getCacheManager(manager.getURI(), loader);
      create("orders", MANAGED).put("k", 1L);
      second.createCache("orders", MANAGED);

      (firstCloses ? manager : second).close();

      assertThat(putsOfEveryCache()).containsExactly(firstCloses ? 0L : 1L);
      assertThat(names("CacheConfiguration")).hasSize(1);
    }
  }
}
