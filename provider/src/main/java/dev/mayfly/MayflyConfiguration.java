package dev.mayfly;

import static java.util.Objects.requireNonNull;

import dev.mayfly.internal.option.Choices;
import dev.mayfly.internal.option.ExpireAfter;
import dev.mayfly.internal.option.Option;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.ToIntBiFunction;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.configuration.Configuration;
import javax.cache.configuration.Factory;
import javax.cache.expiry.EternalExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;
import org.jspecify.annotations.Nullable;

/**
 * A cache's configuration: JCache's settings and Mayfly's. It is immutable, so each {@code with}
 * method returns a changed copy.
 *
 * <pre>{@code
 * manager.createCache(
 *     "sessions",
 *     MayflyConfiguration.of(String.class, Session.class)
 *         .withMaxEntries(100_000)
 *         .withExpireAfterAccess(Duration.ofMinutes(30)));
 * }</pre>
 *
 * <p>The manager's {@code defaults} fill the settings that no {@code with} method chose, and a
 * section of its file that matches the cache's name overrides those that one did. Two
 * configurations are equal when their settings have equal values, chosen or not.
 *
 * <p>It can be serialized if its weigher, lifetime function and codec can.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public final class MayflyConfiguration<K, V> implements CompleteConfiguration<K, V> {
  private static final long serialVersionUID = 2;

  /** Where a cache keeps its entries. */
  public enum StoreType {
    /** In this JVM. */
    HEAP,
    /** On the manager's Redis or Valkey server. It needs the module {@code mayfly-redis}. */
    REDIS
  }

  /** Who runs the refresh of an entry that a read has found due. */
  public enum RefreshBy {
    /** The one caller who finds the entry due, on its own thread. */
    CALLER,
    /** One of Mayfly's threads, while that caller gets the old value at once. */
    BACKGROUND
  }

  /** What a cache on Redis does while the server cannot be reached. */
  public enum OnOutage {
    /** Each call throws. */
    FAIL,
    /** Reads miss, loaded values are not stored, and writes become invalidations. */
    BYPASS
  }

  /** The built-in ways to turn values into bytes. */
  public enum CodecType {
    /** Mayfly's own compact format. */
    BINARY,
    /** JSON, which other programs can read. */
    JSON,
    /** Java serialization. */
    JAVA
  }

  private final Choices choices;

  private MayflyConfiguration(Choices choices) {
    this.choices = choices;
  }

  /** Returns a configuration that chooses nothing but the types of keys and values. */
  public static <K, V> MayflyConfiguration<K, V> of(Class<K> keyType, Class<V> valueType) {
    return new MayflyConfiguration<K, V>(Choices.OPEN)
        .withUnlessDefault(Option.KEY_TYPE, requireNonNull(keyType, "keyType"), Object.class)
        .withUnlessDefault(Option.VALUE_TYPE, requireNonNull(valueType, "valueType"), Object.class);
  }

  /**
   * Returns a copy of any JCache configuration. What that left at JCache's own default counts as
   * not chosen.
   */
  public static <K, V> MayflyConfiguration<K, V> from(Configuration<K, V> configuration) {
    if (configuration instanceof MayflyConfiguration<K, V> immutable) {
      return immutable;
    }
    MayflyConfiguration<K, V> copy =
        of(configuration.getKeyType(), configuration.getValueType())
            .withUnlessDefault(Option.STORE_BY_VALUE, configuration.isStoreByValue(), true);
    return configuration instanceof CompleteConfiguration<K, V> complete
        ? copy.completedFrom(complete)
        : copy;
  }

  private MayflyConfiguration<K, V> completedFrom(CompleteConfiguration<K, V> source) {
    var loader = source.getCacheLoaderFactory();
    var writer = source.getCacheWriterFactory();
    MayflyConfiguration<K, V> copy =
        withUnlessDefault(Option.STATISTICS, source.isStatisticsEnabled(), false)
            .withUnlessDefault(Option.MANAGEMENT, source.isManagementEnabled(), false)
            .withUnlessDefault(Option.LOADER, loader, null)
            .withUnlessDefault(Option.READ_THROUGH, source.isReadThrough(), loader != null)
            .withUnlessDefault(Option.WRITER, writer, null)
            .withUnlessDefault(Option.WRITE_THROUGH, source.isWriteThrough(), writer != null)
            .withUnlessDefault(
                Option.EXPIRY_POLICY,
                source.getExpiryPolicyFactory(),
                EternalExpiryPolicy.factoryOf());
    for (var listener : source.getCacheEntryListenerConfigurations()) {
      copy = copy.withListener(listener);
    }
    return copy;
  }

  /**
   * Bounds the number of entries, in place of any other bound.
   *
   * @throws IllegalArgumentException if {@code maxEntries} is not positive
   */
  public MayflyConfiguration<K, V> withMaxEntries(long maxEntries) {
    return withoutBound().withPositive(Option.MAX_ENTRIES, maxEntries);
  }

  /**
   * Bounds the sum of the entries' weights, in place of any other bound.
   *
   * @param weigher gives an entry's weight when it is written; never negative
   * @throws IllegalArgumentException if {@code maxWeight} is not positive
   */
  public MayflyConfiguration<K, V> withMaxWeight(
      long maxWeight, ToIntBiFunction<? super K, ? super V> weigher) {
    return holding(choices.without(Option.MAX_ENTRIES))
        .withPositive(Option.MAX_WEIGHT, maxWeight)
        .with(Option.WEIGHER, requireNonNull(weigher, "weigher"));
  }

  /**
   * Bounds the bytes of heap that the entries take, as Mayfly estimates them, in place of any other
   * bound.
   *
   * @throws IllegalArgumentException if {@code maxBytes} is not positive
   */
  public MayflyConfiguration<K, V> withMaxWeight(long maxBytes) {
    return holding(choices.without(Option.MAX_ENTRIES))
        .withPositive(Option.MAX_WEIGHT, maxBytes)
        .with(Option.WEIGHER, null);
  }

  /** Chooses no bound, even if the manager's {@code defaults} have one. */
  public MayflyConfiguration<K, V> withoutBound() {
    return holding(choices.without(Option.MAX_WEIGHT, Option.WEIGHER))
        .with(Option.MAX_ENTRIES, null);
  }

  /**
   * Chooses whether live entries may be dropped to make room, as they are by default. If not, a
   * write that would pass the bound fails, as under Redis's {@code noeviction}.
   */
  public MayflyConfiguration<K, V> withEviction(boolean enabled) {
    return with(Option.EVICTION, enabled);
  }

  /**
   * Expires an entry {@code ttl} after its creation, in place of any other expiry policy.
   *
   * @throws IllegalArgumentException if {@code ttl} is not positive
   */
  public MayflyConfiguration<K, V> withExpireAfterCreate(Duration ttl) {
    return withExpiryPolicy(ExpireAfter.CREATE.policy(ttl));
  }

  /**
   * Expires an entry {@code ttl} after its last write, in place of any other expiry policy.
   *
   * @throws IllegalArgumentException if {@code ttl} is not positive
   */
  public MayflyConfiguration<K, V> withExpireAfterWrite(Duration ttl) {
    return withExpiryPolicy(ExpireAfter.WRITE.policy(ttl));
  }

  /**
   * Expires an entry {@code ttl} after its last read or write, in place of any other expiry policy.
   *
   * @throws IllegalArgumentException if {@code ttl} is not positive
   */
  public MayflyConfiguration<K, V> withExpireAfterAccess(Duration ttl) {
    return withExpiryPolicy(ExpireAfter.ACCESS.policy(ttl));
  }

  /** Sets a JCache expiry policy, in place of any other. */
  public MayflyConfiguration<K, V> withExpiryPolicy(Factory<? extends ExpiryPolicy> policy) {
    return with(Option.EXPIRY_POLICY, requireNonNull(policy, "policy"));
  }

  /**
   * Gives each entry a lifetime of its own. Every JCache write and load asks the function, and
   * follows the expiry policy where it answers {@link Lifetime#DEFAULT}.
   */
  public MayflyConfiguration<K, V> withLifetime(
      BiFunction<? super K, ? super V, Lifetime> lifetime) {
    return with(Option.LIFETIME, requireNonNull(lifetime, "lifetime"));
  }

  /** Chooses no expiry policy and no lifetime, even if the manager's {@code defaults} have one. */
  public MayflyConfiguration<K, V> withoutExpiry() {
    return holding(choices.without(Option.LIFETIME)).with(Option.EXPIRY_POLICY, null);
  }

  /**
   * Shortens each configured lifetime by up to this fraction, at random, so that entries written
   * together do not expire together.
   *
   * @throws IllegalArgumentException if {@code fraction} is not from 0 to 0.5
   */
  public MayflyConfiguration<K, V> withJitter(double fraction) {
    if (!(fraction >= 0 && fraction <= Option.MAX_JITTER)) {
      throw new IllegalArgumentException(
          "jitter must be from 0 to 0.5, which is 50%, but was " + fraction + ".");
    }
    return with(Option.JITTER, fraction);
  }

  /**
   * Has a read load an entry anew once {@code age} has passed since its last write, while other
   * readers get the old value. A cache whose lifetime is no longer than this refuses to open.
   *
   * @throws IllegalArgumentException if {@code age} is not positive
   */
  public MayflyConfiguration<K, V> withRefreshAfterWrite(Duration age) {
    return withPositive(Option.REFRESH_AFTER_WRITE, age);
  }

  /**
   * As {@link #withRefreshAfterWrite}, once this fraction of the entry's own lifetime has passed.
   * An entry without a deadline is never refreshed.
   *
   * @throws IllegalArgumentException if {@code fraction} is not above 0 and below 1
   */
  public MayflyConfiguration<K, V> withRefreshAfterFraction(double fraction) {
    if (!(fraction > 0 && fraction < 1)) {
      throw new IllegalArgumentException(
          "A refresh must come after a fraction of the lifetime that is above 0 and below 1, such"
              + " as 0.8, but the fraction was "
              + fraction
              + ".");
    }
    return with(Option.REFRESH_AFTER_WRITE, fraction);
  }

  /** Chooses no refresh, even if the manager's {@code defaults} have one. */
  public MayflyConfiguration<K, V> withoutRefresh() {
    return with(Option.REFRESH_AFTER_WRITE, null);
  }

  /**
   * Chooses who runs a refresh. By default a loader runs in the background, and a function or an
   * annotated method on its caller's thread, whose transaction or login it may need.
   */
  public MayflyConfiguration<K, V> withRefreshBy(RefreshBy refreshBy) {
    return with(Option.REFRESH_BY, requireNonNull(refreshBy, "refreshBy"));
  }

  /** Chooses whether an annotated method's null result is cached, as it is by default. */
  public MayflyConfiguration<K, V> withCacheNulls(boolean enabled) {
    return with(Option.CACHE_NULLS, enabled);
  }

  /**
   * Caches an annotated method's null result for {@code ttl}, whatever other results get.
   *
   * @throws IllegalArgumentException if {@code ttl} is not positive
   */
  public MayflyConfiguration<K, V> withCacheNulls(Duration ttl) {
    return withPositive(Option.CACHE_NULLS, ttl);
  }

  /** Chooses whether keys and values are copied, as they are by default, or shared. */
  public MayflyConfiguration<K, V> withStoreByValue(boolean storeByValue) {
    return with(Option.STORE_BY_VALUE, storeByValue);
  }

  /** Chooses whether statistics are kept and published as an MBean. By default they are not. */
  public MayflyConfiguration<K, V> withStatistics(boolean enabled) {
    return with(Option.STATISTICS, enabled);
  }

  /** Chooses whether the configuration is published as an MBean. By default it is not. */
  public MayflyConfiguration<K, V> withManagement(boolean enabled) {
    return with(Option.MANAGEMENT, enabled);
  }

  /** Sets the loader. The cache reads through it, unless {@link #withReadThrough} says not to. */
  public MayflyConfiguration<K, V> withLoader(Factory<? extends CacheLoader<K, V>> loader) {
    return with(Option.LOADER, requireNonNull(loader, "loader"));
  }

  /** Chooses whether a miss calls the loader. If not, only {@code loadAll} does. */
  public MayflyConfiguration<K, V> withReadThrough(boolean enabled) {
    return with(Option.READ_THROUGH, enabled);
  }

  /** Sets the writer. The cache writes through it, unless {@link #withWriteThrough} says not to. */
  public MayflyConfiguration<K, V> withWriter(
      Factory<? extends CacheWriter<? super K, ? super V>> writer) {
    return with(Option.WRITER, requireNonNull(writer, "writer"));
  }

  /** Chooses whether writes and removals call the writer. */
  public MayflyConfiguration<K, V> withWriteThrough(boolean enabled) {
    return with(Option.WRITE_THROUGH, enabled);
  }

  /**
   * Adds a listener.
   *
   * @throws IllegalArgumentException if an equal one is there already
   */
  public MayflyConfiguration<K, V> withListener(CacheEntryListenerConfiguration<K, V> listener) {
    var listeners = new ArrayList<>(getCacheEntryListenerConfigurations());
    if (listeners.contains(requireNonNull(listener, "listener"))) {
      throw new IllegalArgumentException(
          "This listener configuration is registered already. Deregister it first.");
    }
    listeners.add(listener);
    return withListeners(listeners);
  }

  /** Removes a listener, if it is there. */
  public MayflyConfiguration<K, V> withoutListener(CacheEntryListenerConfiguration<K, V> listener) {
    var listeners = new ArrayList<>(getCacheEntryListenerConfigurations());
    listeners.remove(requireNonNull(listener, "listener"));
    return withListeners(listeners);
  }

  /** Chooses where the entries are kept. By default that is the heap. */
  public MayflyConfiguration<K, V> withStore(StoreType store) {
    return with(Option.STORE, requireNonNull(store, "store"));
  }

  /**
   * Keeps up to {@code maxEntries} entries of a Redis cache on the heap as well.
   *
   * @throws IllegalArgumentException if {@code maxEntries} is not positive
   */
  public MayflyConfiguration<K, V> withNearCacheMaxEntries(long maxEntries) {
    return withPositive(Option.NEAR_CACHE_MAX_ENTRIES, maxEntries);
  }

  /** Chooses no near cache, even if the manager's {@code defaults} have one. */
  public MayflyConfiguration<K, V> withoutNearCache() {
    return with(Option.NEAR_CACHE_MAX_ENTRIES, null);
  }

  /**
   * Chooses what happens while Redis cannot be reached. By default annotated methods bypass the
   * cache, and direct calls fail.
   */
  public MayflyConfiguration<K, V> withOnOutage(OnOutage onOutage) {
    return with(Option.ON_OUTAGE, requireNonNull(onOutage, "onOutage"));
  }

  /** Chooses how values become bytes on Redis. The default is binary, which snapshots also use. */
  public MayflyConfiguration<K, V> withCodec(CodecType codec) {
    return with(Option.CODEC, requireNonNull(codec, "codec"));
  }

  /** Turns values into bytes with a codec of your own, in place of a built-in one. */
  public MayflyConfiguration<K, V> withCodec(ValueCodec<V> codec) {
    return with(Option.CODEC, requireNonNull(codec, "codec"));
  }

  /**
   * Chooses whether a heap cache is saved in the manager's {@code snapshot-directory} when it
   * closes, and loaded from there when it next opens. By default it is not.
   */
  public MayflyConfiguration<K, V> withSnapshot(boolean enabled) {
    return with(Option.SNAPSHOT, enabled);
  }

  /**
   * Chooses whether a heap cache's writes and invalidations drop the same entries in the other
   * instances, through the manager's Redis server. By default they do not.
   */
  public MayflyConfiguration<K, V> withBroadcast(boolean enabled) {
    return with(Option.BROADCAST, enabled);
  }

  /** Returns the bound on the number of entries. */
  public OptionalLong getMaxEntries() {
    return limit(Option.MAX_ENTRIES);
  }

  /** Returns the bound on the sum of the entries' weights. */
  public OptionalLong getMaxWeight() {
    return limit(Option.MAX_WEIGHT);
  }

  /** Returns the weigher. Without one, {@link #getMaxWeight} counts estimated bytes. */
  public Optional<ToIntBiFunction<? super K, ? super V>> getWeigher() {
    return choices.get(Option.WEIGHER);
  }

  /** Returns whether live entries may be dropped to make room. */
  public boolean isEvictionEnabled() {
    return flag(Option.EVICTION, true);
  }

  /** Returns the function that gives each entry its lifetime. */
  public Optional<BiFunction<? super K, ? super V, Lifetime>> getLifetime() {
    return choices.get(Option.LIFETIME);
  }

  /** Returns where the entries are kept. */
  public StoreType getStore() {
    return choices.<StoreType>get(Option.STORE).orElse(StoreType.HEAP);
  }

  /** Returns the size of a Redis cache's near cache. */
  public OptionalLong getNearCacheMaxEntries() {
    return limit(Option.NEAR_CACHE_MAX_ENTRIES);
  }

  /** Returns the greatest fraction by which a configured lifetime is shortened. */
  public double getJitter() {
    return choices.<Double>get(Option.JITTER).orElse(0.0);
  }

  /** Returns the age at which an entry is due for refresh, if that is a fixed time. */
  public Optional<Duration> getRefreshAfterWrite() {
    return choices.get(Option.REFRESH_AFTER_WRITE, Duration.class);
  }

  /** Returns the age at which an entry is due for refresh, if that is a part of its lifetime. */
  public OptionalDouble getRefreshAfterFraction() {
    return choices
        .get(Option.REFRESH_AFTER_WRITE, Double.class)
        .map(OptionalDouble::of)
        .orElse(OptionalDouble.empty());
  }

  /** Returns who runs a refresh, or empty if that depends on where the value comes from. */
  public Optional<RefreshBy> getRefreshBy() {
    return choices.get(Option.REFRESH_BY);
  }

  /** Returns whether an annotated method's null result is cached. */
  public boolean isCacheNullsEnabled() {
    return !choices.is(Option.CACHE_NULLS, false);
  }

  /** Returns how long a null result is kept, if it has a lifetime of its own. */
  public Optional<Duration> getNullLifetime() {
    return choices.get(Option.CACHE_NULLS, Duration.class);
  }

  /** Returns what happens in an outage, or empty if that depends on how the cache is called. */
  public Optional<OnOutage> getOnOutage() {
    return choices.get(Option.ON_OUTAGE);
  }

  /** Returns the built-in codec, or empty if the cache has {@link #getValueCodec its own}. */
  public Optional<CodecType> getCodecType() {
    return choices.has(Option.CODEC)
        ? choices.get(Option.CODEC, CodecType.class)
        : Optional.of(CodecType.BINARY);
  }

  /** Returns the cache's own codec, or empty if it has {@link #getCodecType a built-in one}. */
  public Optional<ValueCodec<V>> getValueCodec() {
    return getCodecType().isPresent() ? Optional.empty() : choices.get(Option.CODEC);
  }

  /** Returns whether the cache is saved when it closes, and loaded when it opens. */
  public boolean isSnapshotEnabled() {
    return flag(Option.SNAPSHOT, false);
  }

  /** Returns whether the cache tells the other instances what to drop. */
  public boolean isBroadcastEnabled() {
    return flag(Option.BROADCAST, false);
  }

  @Override
  public Class<K> getKeyType() {
    return type(Option.KEY_TYPE);
  }

  @Override
  public Class<V> getValueType() {
    return type(Option.VALUE_TYPE);
  }

  @Override
  public boolean isStoreByValue() {
    return flag(Option.STORE_BY_VALUE, true);
  }

  @Override
  public boolean isReadThrough() {
    return flag(Option.READ_THROUGH, choices.has(Option.LOADER));
  }

  @Override
  public boolean isWriteThrough() {
    return flag(Option.WRITE_THROUGH, choices.has(Option.WRITER));
  }

  @Override
  public boolean isStatisticsEnabled() {
    return flag(Option.STATISTICS, false);
  }

  @Override
  public boolean isManagementEnabled() {
    return flag(Option.MANAGEMENT, false);
  }

  @Override
  public List<CacheEntryListenerConfiguration<K, V>> getCacheEntryListenerConfigurations() {
    return choices
        .<List<CacheEntryListenerConfiguration<K, V>>>get(Option.LISTENERS)
        .orElse(List.of());
  }

  @Override
  public @Nullable Factory<CacheLoader<K, V>> getCacheLoaderFactory() {
    return choices.<Factory<CacheLoader<K, V>>>get(Option.LOADER).orElse(null);
  }

  @Override
  public @Nullable Factory<CacheWriter<? super K, ? super V>> getCacheWriterFactory() {
    return choices.<Factory<CacheWriter<? super K, ? super V>>>get(Option.WRITER).orElse(null);
  }

  /** Returns the expiry policy's factory, which is never null: by default the policy is eternal. */
  @Override
  public Factory<ExpiryPolicy> getExpiryPolicyFactory() {
    return choices
        .<Factory<ExpiryPolicy>>get(Option.EXPIRY_POLICY)
        .orElseGet(EternalExpiryPolicy::factoryOf);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MayflyConfiguration<?, ?> that && values().equals(that.values());
  }

  @Override
  public int hashCode() {
    return values().hashCode();
  }

  private List<?> values() {
    return List.of(
        getKeyType(),
        getValueType(),
        isStoreByValue(),
        isStatisticsEnabled(),
        isManagementEnabled(),
        choices.get(Option.LOADER),
        isReadThrough(),
        choices.get(Option.WRITER),
        isWriteThrough(),
        getCacheEntryListenerConfigurations(),
        getExpiryPolicyFactory(),
        getLifetime(),
        getMaxEntries(),
        getMaxWeight(),
        getWeigher(),
        isEvictionEnabled(),
        getStore(),
        getNearCacheMaxEntries(),
        getJitter(),
        choices.get(Option.REFRESH_AFTER_WRITE),
        getRefreshBy(),
        isCacheNullsEnabled(),
        getNullLifetime(),
        getOnOutage(),
        getCodecType(),
        getValueCodec(),
        isSnapshotEnabled(),
        isBroadcastEnabled());
  }

  @Override
  public String toString() {
    return "MayflyConfiguration" + choices;
  }

  private MayflyConfiguration<K, V> holding(Choices choices) {
    return new MayflyConfiguration<>(choices);
  }

  private MayflyConfiguration<K, V> with(Option option, @Nullable Object value) {
    return holding(choices.with(option, value));
  }

  private MayflyConfiguration<K, V> withUnlessDefault(
      Option option, @Nullable Object value, @Nullable Object byDefault) {
    return value == null || value.equals(byDefault) ? this : with(option, value);
  }

  private MayflyConfiguration<K, V> withListeners(
      List<CacheEntryListenerConfiguration<K, V>> listeners) {
    return holding(choices.without(Option.LISTENERS))
        .withUnlessDefault(Option.LISTENERS, List.copyOf(listeners), List.of());
  }

  private MayflyConfiguration<K, V> withPositive(Option option, long limit) {
    if (limit <= 0) {
      throw new IllegalArgumentException(option + " must be positive, but was " + limit + ".");
    }
    return with(option, limit);
  }

  private MayflyConfiguration<K, V> withPositive(Option option, Duration time) {
    if (time.isZero() || time.isNegative()) {
      throw new IllegalArgumentException(option + " must be positive, but was " + time + ".");
    }
    return with(option, time);
  }

  private boolean flag(Option option, boolean byDefault) {
    return choices.<Boolean>get(option).orElse(byDefault);
  }

  private OptionalLong limit(Option option) {
    return choices.<Long>get(option).map(OptionalLong::of).orElse(OptionalLong.empty());
  }

  @SuppressWarnings("unchecked") // A type is left open only when it is Object.
  private <T> Class<T> type(Option option) {
    return (Class<T>) choices.<Class<?>>get(option).orElse(Object.class);
  }
}
