package dev.mayfly;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.mayfly.MayflyConfiguration.StoreType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.FactoryBuilder;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.EternalExpiryPolicy;
import javax.cache.expiry.ModifiedExpiryPolicy;
import javax.cache.expiry.TouchedExpiryPolicy;
import org.junit.jupiter.api.Test;

class MayflyConfigurationTest {
  private final MayflyConfiguration<String, Long> plain =
      MayflyConfiguration.of(String.class, Long.class);

  private static CacheEntryListenerConfiguration<String, Long> listener(String name) {
    return new MutableCacheEntryListenerConfiguration<>(
        FactoryBuilder.factoryOf(name), null, false, false);
  }

  private static javax.cache.expiry.Duration millis(long millis) {
    return new javax.cache.expiry.Duration(MILLISECONDS, millis);
  }

  @Test
  void startsFromTheDefaultsOfJCache() {
    assertThat(new MutableConfiguration<>(plain))
        .isEqualTo(new MutableConfiguration<String, Long>().setTypes(String.class, Long.class));
    assertThat(plain.getExpiryPolicyFactory().create()).isInstanceOf(EternalExpiryPolicy.class);
    assertThat(plain.getMaxEntries()).isEmpty();
    assertThat(plain.isEvictionEnabled()).isTrue();
    assertThat(plain.getStore()).isEqualTo(StoreType.HEAP);
  }

  @Test
  void copyOfAMutableConfigurationKeepsEverySetting() {
    var mutable =
        new MutableConfiguration<String, Long>()
            .setTypes(String.class, Long.class)
            .setStoreByValue(false)
            .setStatisticsEnabled(true)
            .setManagementEnabled(true)
            .setCacheLoaderFactory(FactoryBuilder.factoryOf("Loader"))
            .setCacheWriterFactory(FactoryBuilder.factoryOf("Writer"))
            .setWriteThrough(true)
            .setExpiryPolicyFactory(CreatedExpiryPolicy.factoryOf(millis(5)))
            .addCacheEntryListenerConfiguration(listener("A"));

    assertThat(new MutableConfiguration<>(MayflyConfiguration.from(mutable))).isEqualTo(mutable);
  }

  @Test
  void copyIgnoresLaterChangesToItsSource() {
    var mutable = new MutableConfiguration<String, Long>().setTypes(String.class, Long.class);
    var copy = MayflyConfiguration.from(mutable);

    mutable.setStatisticsEnabled(true).addCacheEntryListenerConfiguration(listener("A"));

    assertThat(copy).isEqualTo(plain);
  }

  @Test
  void withMethodsLeaveTheOriginalAlone() {
    assertThat(plain.withMaxEntries(5).getMaxEntries()).hasValue(5);
    assertThat(plain.getMaxEntries()).isEmpty();
  }

  @Test
  void lastBoundReplacesTheOther() {
    var byWeight = plain.withMaxEntries(5).withMaxWeight(100, (key, value) -> 1);

    assertThat(byWeight.getMaxEntries()).isEmpty();
    assertThat(byWeight.getMaxWeight()).hasValue(100);
    assertThat(byWeight.getWeigher()).isPresent();
    assertThat(byWeight.withMaxEntries(5)).isEqualTo(plain.withMaxEntries(5));
    assertThat(byWeight.withoutBound().getWeigher()).isEmpty();
  }

  @Test
  void expireAfterSettingsAreTheBuiltInPolicies() {
    Duration second = Duration.ofSeconds(1);

    assertThat(plain.withExpireAfterCreate(second).getExpiryPolicyFactory().create())
        .isEqualTo(new CreatedExpiryPolicy(millis(1000)));
    assertThat(plain.withExpireAfterWrite(second).getExpiryPolicyFactory().create())
        .isEqualTo(new ModifiedExpiryPolicy(millis(1000)));
    assertThat(plain.withExpireAfterAccess(second).getExpiryPolicyFactory().create())
        .isEqualTo(new TouchedExpiryPolicy(millis(1000)));
  }

  @Test
  void tinyDurationRoundsUpAndHugeOneSaturates() {
    var tiny = plain.withExpireAfterWrite(Duration.ofNanos(1));
    var huge = plain.withExpireAfterWrite(ChronoUnit.FOREVER.getDuration());

    assertThat(tiny.getExpiryPolicyFactory().create().getExpiryForCreation()).isEqualTo(millis(1));
    assertThat(huge.getExpiryPolicyFactory().create().getExpiryForCreation().getDurationAmount())
        .isGreaterThan(Duration.ofDays(365 * 8000).toMillis());
  }

  @Test
  void loaderAndWriterAreUsedUnlessTurnedOff() {
    var through =
        plain
            .withLoader(FactoryBuilder.factoryOf("Loader"))
            .withWriter(FactoryBuilder.factoryOf("Writer"));

    assertThat(through.isReadThrough()).isTrue();
    assertThat(through.isWriteThrough()).isTrue();
    assertThat(through.withReadThrough(false).isReadThrough()).isFalse();
    assertThat(through.withWriteThrough(false).isWriteThrough()).isFalse();
  }

  @Test
  void listenersKeepTheirOrderAndComeOnce() {
    var two = plain.withListener(listener("B")).withListener(listener("A"));

    assertThat(two.getCacheEntryListenerConfigurations())
        .containsExactly(listener("B"), listener("A"));
    assertThatIllegalArgumentException().isThrownBy(() -> two.withListener(listener("A")));
    assertThat(two.withoutListener(listener("A")).withoutListener(listener("B"))).isEqualTo(plain);
  }

  @Test
  void badArgumentIsRefusedByTheSettingsName() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> plain.withMaxEntries(0))
        .withMessage("max-entries must be positive, but was 0.");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> plain.withMaxWeight(-1, (key, value) -> 1))
        .withMessageContaining("max-weight");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> plain.withNearCacheMaxEntries(-1))
        .withMessageContaining("near-cache.max-entries");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> plain.withExpireAfterAccess(Duration.ZERO))
        .withMessageContaining("expire-after-access");
    assertThatNullPointerException().isThrownBy(() -> plain.withLifetime(null));
    assertThatNullPointerException().isThrownBy(() -> plain.withStore(null));
  }

  @Test
  void sameChoicesInAnyOrderAreEqual() {
    var one = plain.withMaxEntries(5).withExpireAfterWrite(Duration.ofSeconds(60));
    var other = plain.withExpireAfterWrite(Duration.ofMinutes(1)).withMaxEntries(5);

    assertThat(one).isEqualTo(other).hasSameHashCodeAs(other);
    assertThat(one.withStatistics(false)).isEqualTo(other).hasSameHashCodeAs(other);
  }

  @Test
  void everySettingCountsInEquality() {
    var byWeight = plain.withMaxWeight(5, (key, value) -> 1);

    assertThat(
            List.of(
                plain,
                MayflyConfiguration.of(Long.class, Long.class),
                MayflyConfiguration.of(String.class, String.class),
                plain.withStoreByValue(false),
                plain.withStatistics(true),
                plain.withManagement(true),
                plain.withReadThrough(true),
                plain.withLoader(FactoryBuilder.factoryOf("Loader")),
                plain.withWriteThrough(true),
                plain.withWriter(FactoryBuilder.factoryOf("Writer")),
                plain.withListener(listener("A")),
                plain.withExpireAfterWrite(Duration.ofHours(1)),
                plain.withExpireAfterAccess(Duration.ofHours(1)),
                plain.withLifetime((key, value) -> Lifetime.KEEP),
                plain.withMaxEntries(5),
                byWeight,
                byWeight.withMaxWeight(6, byWeight.getWeigher().orElseThrow()),
                byWeight.withMaxWeight(5, (key, value) -> 2),
                plain.withEviction(false),
                plain.withStore(StoreType.REDIS),
                plain.withNearCacheMaxEntries(5)))
        .doesNotHaveDuplicates();
  }

  @Test
  void toStringUsesTheNamesOfTheFile() {
    assertThat(plain.withMaxEntries(5).withExpireAfterWrite(Duration.ofMinutes(10)).toString())
        .isEqualTo(
            "MayflyConfiguration{key-type=java.lang.String, value-type=java.lang.Long,"
                + " expire-after-write=PT10M, max-entries=5}");
    assertThat(plain.withoutBound().withEviction(false).withStore(StoreType.HEAP).toString())
        .endsWith("max-entries=none, eviction=none, store=heap}");
  }

  @Test
  void survivesSerialization() throws Exception {
    var original =
        plain.withoutBound().withExpireAfterWrite(Duration.ofHours(1)).withListener(listener("A"));
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(original);
    }

    try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      assertThat(in.readObject()).isEqualTo(original);
    }
  }
}
