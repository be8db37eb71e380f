package dev.mayfly.spring;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The shape of {@code mayfly.*}, for an IDE's completion and for Boot's relaxed spellings. Nothing
 * is bound to it: the provider parses and checks the values. MetadataTest keeps the two in step.
 *
 * @param hz Most passes a second that reclaim expired entries, from 0 (only on access) to 1000.
 * @param clock Whether each access reads the clock (exact) or trusts the sampler's time (cached).
 * @param claimTimeout Longest wait for a key that another thread holds.
 * @param snapshotDirectory Directory in which caches with snapshot = true are saved.
 * @param redis Server of the caches with store = redis or broadcast = true.
 * @param defaults Settings that a cache has unless its code or its own section says otherwise.
 * @param caches Settings by cache name, or by pattern such as "[com.shop.*]".
 */
@ConfigurationProperties("mayfly")
record MayflyProperties(
    @DefaultValue("10") int hz,
    @DefaultValue("exact") String clock,
    @DefaultValue("5m") Duration claimTimeout,
    String snapshotDirectory,
    Redis redis,
    Cache defaults,
    Map<String, Cache> caches) {

  /**
   * The settings of mayfly-redis.
   *
   * @param uri Address of the Redis or Valkey server.
   * @param credentials Class of a Supplier of PasswordAuthentication, asked at each new connection.
   * @param namespace Part of every key, which keeps applications on one server apart.
   * @param timeout Longest wait for the server's reply.
   * @param lease How long a key stays claimed after the process that held it has died.
   * @param allowedClasses Classes and packages that may be read from the server.
   * @param maxValueSize Largest serialized value, such as 16MiB.
   * @param keyCodec Class that turns keys into bytes.
   */
  record Redis(
      String uri,
      Class<?> credentials,
      @DefaultValue("default") String namespace,
      @DefaultValue("5s") Duration timeout,
      @DefaultValue("10s") Duration lease,
      List<String> allowedClasses,
      @DefaultValue("16MiB") String maxValueSize,
      Class<?> keyCodec) {}

  /**
   * The settings of a cache. Those that take "none" are text.
   *
   * @param expireAfterWrite Lifetime from each write, such as 10m, or none.
   * @param expireAfterAccess Lifetime from each read or write, such as 10m, or none.
   * @param expireAfterCreate Lifetime from an entry's first write, such as 10m, or none.
   * @param expiryPolicy Class of a JCache ExpiryPolicy.
   * @param lifetime Class of a BiFunction from key and value to the entry's Lifetime.
   * @param jitter Most by which each lifetime is shortened at random, from 0% to 50%.
   * @param refreshAfterWrite Age at which a read loads an entry anew: a duration such as 8m, a
   *     share of its lifetime such as 80%, or none.
   * @param refreshBy Who runs a refresh: the caller who finds it due, or a background thread.
   * @param cacheNulls Whether null results are cached: true, false, or a lifetime such as 30s.
   * @param maxEntries Most entries in the cache, or none.
   * @param maxWeight Most total weight, such as 200MB, or none. Without a weigher, estimated bytes.
   * @param weigher Class of a ToIntBiFunction from key and value to the entry's weight.
   * @param eviction Whether a full cache drops entries (auto) or refuses writes (none).
   * @param storeByValue Whether keys and values are copied on the way in and out.
   * @param statistics Whether hits, misses, puts and removals are counted. On with Micrometer.
   * @param management Whether the configuration is shown over JMX.
   * @param keyType Class that every key must have.
   * @param valueType Class that every value must have.
   * @param loader Class of a JCache CacheLoader.
   * @param readThrough Whether a miss calls the loader.
   * @param writer Class of a JCache CacheWriter.
   * @param writeThrough Whether writes and removals call the writer.
   * @param listeners JCache listeners: each a class, or a section with class, filter, synchronous
   *     and old-value-required.
   * @param store Where the entries are: heap or redis.
   * @param onOutage Whether calls fail or bypass the cache while Redis is down. By default
   *     annotated methods bypass it, and direct calls fail.
   * @param codec How values become bytes: binary, json, java, or the class of a ValueCodec.
   * @param snapshot Whether a heap cache is saved at shutdown and loaded at the next start.
   * @param broadcast Whether a heap cache's changes drop the entry in other instances, over Redis.
   * @param nearCache Local copy of a Redis cache's entries.
   */
  record Cache(
      String expireAfterWrite,
      String expireAfterAccess,
      String expireAfterCreate,
      Class<?> expiryPolicy,
      Class<?> lifetime,
      @DefaultValue("0%") String jitter,
      String refreshAfterWrite,
      String refreshBy,
      @DefaultValue("true") String cacheNulls,
      String maxEntries,
      String maxWeight,
      Class<?> weigher,
      @DefaultValue("auto") String eviction,
      Boolean storeByValue,
      Boolean statistics,
      Boolean management,
      Class<?> keyType,
      Class<?> valueType,
      Class<?> loader,
      Boolean readThrough,
      Class<?> writer,
      Boolean writeThrough,
      List<Object> listeners,
      @DefaultValue("heap") String store,
      String onOutage,
      @DefaultValue("binary") String codec,
      Boolean snapshot,
      Boolean broadcast,
      NearCache nearCache) {

    /**
     * The settings of a near cache.
     *
     * @param maxEntries Most entries kept in this JVM, or none for no near cache.
     */
    record NearCache(String maxEntries) {}
  }
}
