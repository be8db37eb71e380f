package dev.mayfly.benchmarks;

import static dev.mayfly.benchmarks.CacheWorkload.repeat;
import static dev.mayfly.benchmarks.Contender.CACHE2K;
import static dev.mayfly.benchmarks.Contender.CAFFEINE;
import static dev.mayfly.benchmarks.Contender.CAFFEINE_NATIVE;
import static dev.mayfly.benchmarks.Contender.COPY_BY_HAND;
import static dev.mayfly.benchmarks.Contender.EHCACHE;
import static dev.mayfly.benchmarks.Contender.MAP;
import static dev.mayfly.benchmarks.Contender.MAP_WITH_CLOCK;
import static dev.mayfly.benchmarks.Contender.MAYFLY;
import static dev.mayfly.benchmarks.Contender.MAYFLY_UNBOUNDED;
import static dev.mayfly.benchmarks.Contender.REDISSON;
import static dev.mayfly.benchmarks.Contender.SPRING_DATA_REDIS;
import static dev.mayfly.benchmarks.Feature.TTL;
import static dev.mayfly.benchmarks.Operation.GET;
import static dev.mayfly.benchmarks.Operation.PUT;

import dev.mayfly.benchmarks.BootMethods.Use;
import dev.mayfly.benchmarks.Loading.Kind;
import dev.mayfly.benchmarks.SpringApplication.Orders;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Every throughput row, by the table that shows it. */
final class Catalog {
  /** The rows of the chart and of a quick run. */
  static final List<String> HEADLINES =
      List.of(
          "get-eternal", "get-ttl", "get-sliding", "put", "mix", "invoke", "churn", "order-get");

  private static final List<Contender> PROVIDERS = List.of(MAYFLY, CAFFEINE, EHCACHE, CACHE2K);
  private static final List<Contender> WITH_MAPS = plus(PROVIDERS, MAP, MAP_WITH_CLOCK);
  private static final Target TWICE_CAFFEINE_AND_EHCACHE = Target.times(2, CAFFEINE, EHCACHE);

  private static final Map<String, List<Row>> TABLES = new LinkedHashMap<>();

  static {
    TABLES.put("core", core());
    TABLES.put("variations", variations());
    TABLES.put("methods", methods());
    TABLES.put("bulk", bulk());
    TABLES.put("features", features());
    TABLES.put("loading", loading());
    TABLES.put("tags", tags());
    TABLES.put("cached-clock", cachedClock());
    TABLES.put("bound", bound());
    TABLES.put("commands", commands());
    TABLES.put("lifecycle", lifecycle());
    TABLES.put("by-value", byValue());
    TABLES.put("copies", copies());
    TABLES.put("frameworks", frameworks());
    TABLES.put("broadcast", broadcast());
    TABLES.put("spring", spring());
    TABLES.put("spring-results", springResults());
    TABLES.put("redis", redis());
    TABLES.put("spring-redis", springRedis());
    TABLES.put("codecs", codecs());
  }

  private Catalog() {}

  static Map<String, List<Row>> tables() {
    return TABLES;
  }

  static List<Row> rows() {
    return TABLES.values().stream().flatMap(List::stream).toList();
  }

  static Row row(String id) {
    return rows().stream().filter(row -> row.id().equals(id)).findFirst().orElseThrow();
  }

  private static List<Row> core() {
    return List.of(
            core("get-eternal", "get, eternal", repeat(GET)),
            core("get-ttl", "get, TTL", repeat(GET, TTL)),
            core("get-sliding", "get, sliding expiry", repeat(GET, Feature.SLIDING)),
            core("put", "put", repeat(PUT, TTL)),
            core("mix", "75% get, 25% put", repeat(Operation.MIX, TTL)),
            core("invoke", "invoke", repeat(Operation.INVOKE, TTL)))
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private static List<Row> core(String id, String title, CacheWorkload workload) {
    List<Contender> contenders =
        plus(workload.features().isEmpty() ? plus(PROVIDERS, MAP) : WITH_MAPS, CAFFEINE_NATIVE);
    return Stream.of(
            new Row(id, title, workload, contenders),
            new Row(id + "-1-thread", title + ", 1 thread", workload, contenders).threads(1))
        .map(row -> row.targets(Target.GENERAL, TWICE_CAFFEINE_AND_EHCACHE))
        .toList();
  }

  private static List<Row> variations() {
    var rows = new ArrayList<Row>();
    for (Operation operation : List.of(GET, PUT)) {
      String name = operation.name().toLowerCase(Locale.ROOT);
      CacheWorkload base = repeat(operation, TTL);
      rows.addAll(
          List.of(
              timed(name + "-1k", name + ", 1,000 entries", base.with(1_000)),
              timed(name + "-10m", name + ", 10,000,000 entries", base.with(10_000_000))
                  .heapMegabytes(3_072),
              timed(name + "-string", name + ", String keys", base.with(Data.STRING_KEYS)),
              timed(name + "-record", name + ", record keys", base.with(Data.RECORD_KEYS)),
              timed(name + "-uniform", name + ", uniform", base.with(Traffic.UNIFORM)),
              timed(name + "-8-threads", name + ", 8 threads", base).threads(8)));
    }
    return rows;
  }

  private static List<Row> methods() {
    return List.of(
        timed("get-absent", "get, absent", repeat(Operation.GET_ABSENT, TTL).with(Traffic.ABSENT)),
        method(Operation.CONTAINS_KEY, "containsKey"),
        method(Operation.GET_AND_PUT, "getAndPut"),
        method(Operation.PUT_IF_ABSENT, "putIfAbsent, present"),
        method(Operation.REPLACE, "replace(key, value)"),
        method(Operation.REPLACE_IF_EQUAL, "replace(key, old, new)"),
        method(Operation.GET_AND_REPLACE, "getAndReplace"),
        method(Operation.REMOVE, "remove(key), then putIfAbsent"),
        method(Operation.REMOVE_IF_EQUAL, "remove(key, value), then putIfAbsent"),
        method(Operation.GET_AND_REMOVE, "getAndRemove, then putIfAbsent"));
  }

  private static List<Row> bulk() {
    return List.of(
        method(Operation.GET_ALL, "getAll of 100"),
        method(Operation.PUT_ALL, "putAll of 100"),
        method(Operation.INVOKE_ALL, "invokeAll of 100"),
        method(Operation.REMOVE_KEYS, "removeAll of 100, then putAll"),
        feature(
            "load-all", "loadAll of 100", repeat(Operation.LOAD_ALL, TTL, Feature.READ_THROUGH)),
        method(Operation.ITERATE, "iterate over 65,536"),
        method(Operation.REMOVE_ALL, "removeAll() of 65,536, 1 thread").refillingBeforeEachCall(),
        method(Operation.CLEAR, "clear() of 65,536, 1 thread").refillingBeforeEachCall());
  }

  private static List<Row> features() {
    return List.of(
        new Row(
                "churn",
                "get, put on a miss; 32x more keys than fit",
                repeat(Operation.GET_OR_PUT, TTL).with(Traffic.OVERFLOWING),
                plus(PROVIDERS, CAFFEINE_NATIVE))
            .targets(Target.GENERAL, TWICE_CAFFEINE_AND_EHCACHE),
        feature(
            "read-through",
            "get, read-through; 32x more keys than fit",
            repeat(GET, TTL, Feature.READ_THROUGH).with(Traffic.OVERFLOWING)),
        feature("write-through", "put, write-through", repeat(PUT, TTL, Feature.WRITE_THROUGH)),
        feature(
            "sync-listener", "put, synchronous listener", repeat(PUT, TTL, Feature.SYNC_LISTENER)),
        feature(
                "async-listener",
                "put, asynchronous listener",
                repeat(PUT, TTL, Feature.ASYNC_LISTENER))
            .heapMegabytes(2_048),
        feature("get-statistics", "get, statistics on", repeat(GET, TTL, Feature.STATISTICS))
            .targets(Target.times(3, CAFFEINE, EHCACHE)),
        feature("put-statistics", "put, statistics on", repeat(PUT, TTL, Feature.STATISTICS)));
  }

  private static List<Row> loading() {
    return List.of(
        loading("async-hit", "async hit", Loading.of(Kind.ASYNC_HIT)),
        loading("async-hit-ttl", "async hit, TTL", Loading.of(Kind.ASYNC_HIT, TTL)),
        loading("async-load", "async load", Loading.of(Kind.ASYNC_LOAD)),
        loading("async-load-ttl", "async load, TTL", Loading.of(Kind.ASYNC_LOAD, TTL)),
        loading("refresh-hit", "hit with refresh", Loading.of(Kind.REFRESH_HIT)),
        loading("refresh-hit-ttl", "hit with refresh, TTL", Loading.of(Kind.REFRESH_HIT, TTL)));
  }

  private static Row loading(String id, String title, Loading workload) {
    return new Row(id, title, workload, List.of(MAYFLY, CAFFEINE_NATIVE))
        .targets(Target.times(2, CAFFEINE_NATIVE));
  }

  private static List<Row> tags() {
    String invalidation = "put 100 with a tag and invalidate it, among ";
    return Stream.of(
            alone("untagged-get", "get, no tags", repeat(GET, TTL)),
            alone("tagged-get", "get, every entry tagged", repeat(GET, TTL, Feature.TAGGED)),
            alone("tag-10k", invalidation + "10,000", new Tagging(10_000)).threads(1),
            alone("tag-1m", invalidation + "1,000,000", new Tagging(1_000_000)).threads(1))
        .map(Row::targets)
        .toList();
  }

  private static List<Row> cachedClock() {
    CacheWorkload churn = repeat(Operation.GET_OR_PUT, TTL, Feature.CACHED_CLOCK);
    return Stream.of(
            alone("get-cached-clock", "get, TTL", repeat(GET, TTL, Feature.CACHED_CLOCK))
                .beside(row("get-ttl")),
            alone("churn-cached-clock", row("churn").title, churn.with(Traffic.OVERFLOWING))
                .beside(row("churn")))
        .map(row -> row.targets(Target.times(2, CACHE2K)))
        .toList();
  }

  private static List<Row> bound() {
    List<Contender> both = List.of(MAYFLY, MAYFLY_UNBOUNDED);
    return Stream.of(
            new Row("bound-eternal", "get, eternal", repeat(GET), both),
            new Row("bound-ttl", "get, TTL", repeat(GET, TTL), both))
        .map(row -> row.targets(Target.times(0.9, MAYFLY_UNBOUNDED)))
        .toList();
  }

  private static List<Row> commands() {
    return List.of(
        command(Operation.EXPIRE, "expire", "get-sliding"),
        command(Operation.EXPIRE_AT, "expireAt", "get-sliding"),
        command(Operation.GET_AND_EXPIRE, "getAndExpire", "get-sliding"),
        command(Operation.TTL, "ttl", "contains-key"),
        command(Operation.PTTL, "pttl", "contains-key"),
        command(Operation.PEXPIRE_TIME, "pexpireTime", "contains-key"),
        command(Operation.SET, "set", "put"),
        command(Operation.SET_IF_ABSENT, "setIfAbsent, present", "put-if-absent"),
        command(Operation.SET_IF_PRESENT, "setIfPresent", "replace"),
        command(Operation.GET_AND_SET, "getAndSet", "get-and-put"),
        command(Operation.INCREMENT, "increment", "invoke"),
        command(Operation.COMPUTE_IF_ABSENT, "computeIfAbsent, present", "get-ttl"),
        command(Operation.PERSIST, "expire, then persist"),
        command(Operation.SIZE, "size"),
        command(Operation.STATISTICS, "statistics"));
  }

  private static List<Row> lifecycle() {
    return List.of(
        feature("manager", "open and close a manager", Lifecycle.MANAGER).threads(1),
        feature("cache", "create and destroy a cache", Lifecycle.CACHE).threads(1));
  }

  private static List<Row> byValue() {
    CacheWorkload get = repeat(GET, Feature.BY_VALUE).with(1_024);
    CacheWorkload put = repeat(PUT, Feature.BY_VALUE).with(1_024);
    return List.of(
        copying("order-get", "get an order, by value", get.with(Data.ORDERS), 40),
        copying("order-put", "put an order", put.with(Data.ORDERS), 2),
        copying("simple-key-get", "get a SimpleKey", get.with(Data.SIMPLE_KEY_VALUES), 10),
        copying("simple-key-put", "put under a SimpleKey", put.with(Data.SIMPLE_KEYS), 10),
        copying("hibernate-get", "get Hibernate's entry", HibernateApplication.onRegion(GET), 10),
        copying("hibernate-put", "put Hibernate's entry", HibernateApplication.onRegion(PUT), 10));
  }

  private static List<Row> copies() {
    return Stream.of(Copied.values())
        .flatMap(copied -> Stream.of(copy(GET, copied, 1.5), copy(PUT, copied, 5)))
        .toList();
  }

  private static Row copy(Operation operation, Copied copied, double timesTheCost) {
    return new Row(
            "copy-" + id(copied) + "-" + id(operation),
            id(operation) + " " + copied.title,
            new Copying(operation, copied),
            List.of(MAYFLY, COPY_BY_HAND))
        .threads(1)
        .warmUpTimes(2)
        .targets(Target.times(1 / timesTheCost, COPY_BY_HAND));
  }

  private static List<Row> frameworks() {
    return List.of(
        framework("cacheable", "@Cacheable hit", SpringApplication.hitsOn(Orders::cacheable)),
        framework(
            "cache-result", "@CacheResult hit", SpringApplication.hitsOn(Orders::cacheResult)),
        framework("hibernate-find", "Hibernate find", HibernateApplication::find).warmUpTimes(4),
        framework(
                "hibernate-factory-find",
                "Hibernate find, on mayfly-hibernate",
                HibernateApplication::findWithOwnFactory)
            .warmUpTimes(4));
  }

  private static List<Row> broadcast() {
    return Stream.of(
            alone("plain-get", "get, eternal", repeat(GET)),
            alone("broadcast-get", "get, eternal, broadcast", repeat(GET, Feature.BROADCAST)),
            alone("plain-get-ttl", "get, TTL", repeat(GET, TTL)),
            alone("broadcast-get-ttl", "get, TTL, broadcast", repeat(GET, TTL, Feature.BROADCAST)))
        .map(row -> row.warmUpTimes(2).targets())
        .toList();
  }

  private static List<Row> spring() {
    List<Row> rows = new ArrayList<>();
    for (Use use : Use.values()) {
      String id = "spring-" + id(use);
      var workload = new BootMethods(use, Result.STRING, /* byValue= */ true);
      Target target = Target.times(use == Use.HIT ? 3 : 2, CAFFEINE_NATIVE);
      rows.add(spring(id, use.title, workload).targets(target));
      if (List.of(Use.HIT, Use.MISS, Use.PUT).contains(use)) {
        rows.add(
            spring(id + "-8-threads", use.title + ", 8 threads", workload)
                .threads(8)
                .targets(target));
      }
    }
    return rows;
  }

  private static List<Row> springResults() {
    List<Row> rows = new ArrayList<>();
    for (Result result : List.of(Result.ORDER, Result.PAGE, Result.LIST, Result.JSON)) {
      for (Use use : List.of(Use.HIT, Use.MISS, Use.PUT)) {
        String id = "spring-" + id(result) + "-" + id(use);
        String title = use.title + " on " + result.title;
        rows.add(
            spring(
                    id + "-by-reference",
                    title + ", by reference",
                    new BootMethods(use, result, false))
                .targets(Target.times(use == Use.HIT ? 3 : 2, CAFFEINE_NATIVE)));
        rows.add(
            spring(id + "-by-value", title + ", by value", new BootMethods(use, result, true))
                .targets());
      }
    }
    return rows;
  }

  private static Row spring(String id, String title, BootMethods workload) {
    return new Row(id, title, workload, List.of(MAYFLY, CAFFEINE_NATIVE)).threads(1).warmUpTimes(3);
  }

  private static List<Row> redis() {
    return Stream.of(
            remote(GET, "get"),
            remote(PUT, "put"),
            remote(Operation.INVOKE, "invoke"),
            remote(Operation.GET_ALL, "getAll of 100"),
            List.of(remoteOrder(GET, "get an order"), remoteOrder(PUT, "put an order")))
        .flatMap(List::stream)
        .toList();
  }

  private static List<Row> springRedis() {
    return Stream.of(
            springRedis(Result.STRING, 1),
            springRedis(Result.ORDER, 2),
            springRedis(Result.PAGE, 3),
            springRedis(Result.LIST, 3))
        .flatMap(List::stream)
        .toList();
  }

  private static List<Row> springRedis(Result result, int factorWithEightThreads) {
    String id = "spring-redis-" + id(result);
    String title = "@Cacheable hit on " + result.title;
    List<Contender> both = List.of(MAYFLY, SPRING_DATA_REDIS);
    return List.of(
        new Row(id + "-1-thread", title + ", 1 thread", new BootHits(result), both)
            .threads(1)
            .warmUpTimes(4)
            .targets(Target.times(1, SPRING_DATA_REDIS)),
        new Row(id + "-8-threads", title + ", 8 threads", new BootHits(result), both)
            .threads(8)
            .warmUpTimes(4)
            .targets(Target.times(factorWithEightThreads, SPRING_DATA_REDIS)));
  }

  private static List<Row> codecs() {
    return Serialization.RESULTS.stream()
        .flatMap(
            result ->
                Stream.of(
                    codec("encode", result, Serialization.encoding(result)),
                    codec("decode", result, Serialization.decoding(result))))
        .toList();
  }

  private static Row codec(String verb, Result result, Workload workload) {
    return new Row(
            verb + "-" + id(result), verb + " " + result.title, workload, Serialization.CONTENDERS)
        .threads(1)
        .warmUpTimes(3)
        .targets(Target.times(5, Contender.JAVA_SERIALIZATION));
  }

  private static List<Row> remote(Operation operation, String title) {
    String id = "redis-" + id(operation);
    List<Contender> both = List.of(MAYFLY, REDISSON);
    CacheWorkload workload = onRedis(repeat(operation, TTL, Feature.REDIS));
    Row one =
        new Row(id + "-1-thread", title + ", 1 thread", workload, both)
            .threads(1)
            .warmUpTimes(3)
            .targets(Target.times(1, REDISSON));
    Row eight =
        new Row(id + "-8-threads", title + ", 8 threads", workload, both).threads(8).warmUpTimes(3);
    if (operation != GET) {
      return List.of(one, eight);
    }
    CacheWorkload near = onRedis(repeat(GET, TTL, Feature.REDIS, Feature.NEAR_CACHE));
    return List.of(
        one,
        eight,
        alone("redis-near-cache", "get from the near cache, 1 thread", near)
            .threads(1)
            .beside(one)
            .targets(Target.times(100, REDISSON)));
  }

  private static Row remoteOrder(Operation operation, String title) {
    CacheWorkload workload = onRedis(repeat(operation, TTL, Feature.REDIS)).with(Data.ORDERS);
    return new Row(
            "redis-order-" + id(operation),
            title + ", 8 threads",
            workload,
            List.of(MAYFLY, REDISSON))
        .threads(8)
        .warmUpTimes(3);
  }

  private static CacheWorkload onRedis(CacheWorkload workload) {
    return workload.with(1_024).with(Traffic.UNIFORM);
  }

  private static Row timed(String id, String title, Workload workload) {
    return new Row(id, title, workload, WITH_MAPS);
  }

  private static Row method(Operation operation, String title) {
    return timed(id(operation), title, repeat(operation, TTL));
  }

  private static Row feature(String id, String title, Workload workload) {
    return new Row(id, title, workload, PROVIDERS);
  }

  private static Row alone(String id, String title, Workload workload) {
    return new Row(id, title, workload, List.of(MAYFLY));
  }

  private static Row command(Operation operation, String title) {
    return alone(id(operation), title, repeat(operation, TTL)).targets();
  }

  private static Row command(Operation operation, String title, String relativeId) {
    Row relative = row(relativeId);
    return command(operation, title + " (beside " + relative.title + ")")
        .beside(relative)
        .targets(Target.GENERAL);
  }

  private static Row copying(String id, String title, Workload workload, int factor) {
    return feature(id, title, workload).warmUpTimes(2).targets(Target.timesFastestPeer(factor));
  }

  private static Row framework(String id, String title, Workload workload) {
    return new Row(id, title, workload, List.of(MAYFLY, CAFFEINE, EHCACHE))
        .threads(1)
        .warmUpTimes(2);
  }

  private static String id(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static List<Contender> plus(List<Contender> some, Contender... more) {
    return Stream.concat(some.stream(), Stream.of(more)).toList();
  }
}
