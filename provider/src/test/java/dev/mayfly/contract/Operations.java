package dev.mayfly.contract;

import static dev.mayfly.ExpireOption.GT;
import static dev.mayfly.ExpireOption.LT;
import static dev.mayfly.ExpireOption.NX;
import static dev.mayfly.ExpireOption.XX;
import static dev.mayfly.Lifetime.DEFAULT;
import static dev.mayfly.Lifetime.FOREVER;
import static dev.mayfly.Lifetime.KEEP;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.integration.CompletionListenerFuture;
import javax.cache.processor.MutableEntry;

/**
 * What each operation does. A line reads:
 *
 * <pre>before | result | value and deadline after | loader and writer | events | statistics</pre>
 *
 * <p>Before the call the key is {@code absent} or {@code live} with the value 1. Where it matters,
 * a live entry is {@code timed} or {@code eternal}, and {@code +loader} marks the line for a cache
 * that reads through a loader, which holds 7. A dead entry has no line, because it must behave as
 * an absent one after one EXPIRED event.
 *
 * <p>The deadline after the call is {@code kept}, {@code none}, explicit ({@code 5m}, {@code 9h},
 * {@code far}), or what the cache is configured to give on {@code create}, {@code update} or {@code
 * access}.
 */
final class Operations {
  static final String KEY = "k";
  static final Duration EARLIER = Duration.ofMinutes(5);
  static final Duration LATER = Duration.ofHours(9);
  static final Instant FAR = Instant.parse("2200-01-01T00:00:00.123Z");

  static final Set<String> KEYS = Set.of(KEY);
  static final Lifetime SOON = Lifetime.of(EARLIER);
  private static final Lifetime PAST = Lifetime.until(Instant.ofEpochSecond(1));
  static final String NOTHING = "-";

  private static final List<Operation> READS =
      List.of(
          Operation.of(
              "get",
              cache -> cache.get(KEY),
              """
              absent        | null  | -        |           |               | miss
              absent+loader | 7     | 7 create | load k    | CREATED k=7   | miss, load
              live          | 1     | 1 access |           |               | hit
              """),
          Operation.of(
              "getAll",
              cache -> cache.getAll(KEYS),
              """
              absent        | {}    | -        |           |               | miss
              absent+loader | {k=7} | 7 create | loadAll k | CREATED k=7   | miss, load
              live          | {k=1} | 1 access |           |               | hit
              """),
          Operation.of(
              "containsKey",
              cache -> cache.containsKey(KEY),
              """
              absent        | false | -        |           |               |
              live          | true  | 1 kept   |           |               |
              """),
          Operation.of(
              "loadAll, keeping existing values",
              cache -> loadAll(cache, /* replace= */ false),
              """
              absent        | -     | -        |           |               |
              absent+loader | -     | 7 create | loadAll k | CREATED k=7   | load
              live          | -     | 1 kept   |           |               |
              """),
          Operation.of(
              "loadAll, replacing existing values",
              cache -> loadAll(cache, /* replace= */ true),
              """
              absent        | -     | -        |           |               |
              absent+loader | -     | 7 create | loadAll k | CREATED k=7   | load
              live          | -     | 1 kept   |           |               |
              live+loader   | -     | 7 update | loadAll k | UPDATED k=1>7 | load
              """),
          Operation.of(
              "iterator",
              cache -> iterate(cache, iterator -> {}),
              """
              absent        | {}    | -        |           |               |
              live          | {k=1} | 1 access |           |               | hit
              """),
          Operation.of(
              "getAndExpire with a lifetime",
              cache -> cache.getAndExpire(KEY, SOON),
              """
              absent        | null  | -        |           |               | miss
              absent+loader | 7     | 7 5m     | load k    | CREATED k=7   | miss, load
              live          | 1     | 1 5m     |           |               | hit
              """),
          Operation.of(
              "getAndExpire with FOREVER",
              cache -> cache.getAndExpire(KEY, FOREVER),
              """
              absent        | null  | -        |           |               | miss
              absent+loader | 7     | 7 none   | load k    | CREATED k=7   | miss, load
              live          | 1     | 1 none   |           |               | hit
              """),
          Operation.of(
              "getAndExpire with KEEP",
              cache -> cache.getAndExpire(KEY, KEEP),
              """
              absent        | null  | -        |           |               | miss
              absent+loader | 7     | 7 none   | load k    | CREATED k=7   | miss, load
              live          | 1     | 1 kept   |           |               | hit
              """),
          Operation.of(
              "getAndExpire with DEFAULT",
              cache -> cache.getAndExpire(KEY, DEFAULT),
              """
              absent        | null  | -        |           |               | miss
              absent+loader | 7     | 7 create | load k    | CREATED k=7   | miss, load
              live          | 1     | 1 access |           |               | hit
              """),
          Operation.of(
              "getAndExpire with a past deadline",
              cache -> cache.getAndExpire(KEY, PAST),
              """
              absent        | null  | -        |           |               | miss
              absent+loader | 7     | -        | load k    |               | miss, load
              live          | 1     | -        |           | EXPIRED k=1   | hit
              """));

  private static final List<Operation> WRITES =
      List.of(
          Operation.of(
              "put",
              run(cache -> cache.put(KEY, 2L)),
              """
              absent        | -     | 2 create | write k=2 | CREATED k=2   | put
              live          | -     | 2 update | write k=2 | UPDATED k=1>2 | put
              """),
          Operation.of(
              "putAll",
              run(cache -> cache.putAll(Map.of(KEY, 2L))),
              """
              absent        | -     | 2 create | writeAll k=2 | CREATED k=2   | put
              live          | -     | 2 update | writeAll k=2 | UPDATED k=1>2 | put
              """),
          Operation.of(
              "getAndPut",
              cache -> cache.getAndPut(KEY, 2L),
              """
              absent        | null  | 2 create | write k=2 | CREATED k=2   | miss, put
              live          | 1     | 2 update | write k=2 | UPDATED k=1>2 | hit, put
              """),
          Operation.of(
              "putIfAbsent",
              cache -> cache.putIfAbsent(KEY, 2L),
              """
              absent        | true  | 2 create | write k=2 | CREATED k=2   | miss, put
              live          | false | 1 kept   |           |               | hit
              """),
          Operation.of(
              "replace",
              cache -> cache.replace(KEY, 2L),
              """
              absent        | false | -        |           |               | miss
              live          | true  | 2 update | write k=2 | UPDATED k=1>2 | hit, put
              """),
          Operation.of(
              "replace of an equal value",
              cache -> cache.replace(KEY, 1L, 2L),
              """
              absent        | false | -        |           |               | miss
              live          | true  | 2 update | write k=2 | UPDATED k=1>2 | hit, put
              """),
          Operation.of(
              "replace of another value",
              cache -> cache.replace(KEY, 3L, 2L),
              """
              absent        | false | -        |           |               | miss
              live          | false | 1 access |           |               | hit
              """),
          Operation.of(
              "getAndReplace",
              cache -> cache.getAndReplace(KEY, 2L),
              """
              absent        | null  | -        |           |               | miss
              live          | 1     | 2 update | write k=2 | UPDATED k=1>2 | hit, put
              """),
          Operation.of(
              "set with a lifetime",
              run(cache -> cache.set(KEY, 2L, SOON)),
              """
              absent        | -     | 2 5m     | write k=2 | CREATED k=2   | put
              live          | -     | 2 5m     | write k=2 | UPDATED k=1>2 | put
              """),
          Operation.of(
              "set with FOREVER",
              run(cache -> cache.set(KEY, 2L, FOREVER)),
              """
              absent        | -     | 2 none   | write k=2 | CREATED k=2   | put
              live          | -     | 2 none   | write k=2 | UPDATED k=1>2 | put
              """),
          Operation.of(
              "set with KEEP",
              run(cache -> cache.set(KEY, 2L, KEEP)),
              """
              absent        | -     | 2 none   | write k=2 | CREATED k=2   | put
              live          | -     | 2 kept   | write k=2 | UPDATED k=1>2 | put
              """),
          Operation.of(
              "set with DEFAULT",
              run(cache -> cache.set(KEY, 2L, DEFAULT)),
              """
              absent        | -     | 2 create | write k=2 | CREATED k=2   | put
              live          | -     | 2 update | write k=2 | UPDATED k=1>2 | put
              """),
          Operation.of(
              "set with a deadline",
              run(cache -> cache.set(KEY, 2L, Lifetime.until(FAR))),
              """
              absent        | -     | 2 far    | write k=2 | CREATED k=2   | put
              live          | -     | 2 far    | write k=2 | UPDATED k=1>2 | put
              """),
          Operation.of(
              "set with a past deadline",
              run(cache -> cache.set(KEY, 2L, PAST)),
              """
              absent        | -     | -        | write k=2 |                            |
              live          | -     | -        | write k=2 | UPDATED k=1>2, EXPIRED k=2 | put
              """),
          Operation.of(
              "setIfAbsent",
              cache -> cache.setIfAbsent(KEY, 2L, SOON),
              """
              absent        | true  | 2 5m     | write k=2 | CREATED k=2   | miss, put
              live          | false | 1 kept   |           |               | hit
              """),
          Operation.of(
              "setIfPresent",
              cache -> cache.setIfPresent(KEY, 2L, SOON),
              """
              absent        | false | -        |           |               | miss
              live          | true  | 2 5m     | write k=2 | UPDATED k=1>2 | hit, put
              """),
          Operation.of(
              "getAndSet",
              cache -> cache.getAndSet(KEY, 2L, SOON),
              """
              absent        | null  | 2 5m     | write k=2 | CREATED k=2   | miss, put
              live          | 1     | 2 5m     | write k=2 | UPDATED k=1>2 | hit, put
              """),
          Operation.of(
              "increment",
              cache -> cache.increment(KEY, 2, SOON),
              """
              absent        | 2     | 2 5m     | write k=2         | CREATED k=2   | miss, put
              absent+loader | 9     | 9 5m     | load k, write k=9 | CREATED k=9   | miss, put
              live          | 3     | 3 kept   | write k=3         | UPDATED k=1>3 | hit, put
              """),
          Operation.of(
              "increment with DEFAULT",
              cache -> cache.increment(KEY, 2, DEFAULT),
              """
              absent        | 2     | 2 create | write k=2         | CREATED k=2   | miss, put
              absent+loader | 9     | 9 create | load k, write k=9 | CREATED k=9   | miss, put
              live          | 3     | 3 kept   | write k=3         | UPDATED k=1>3 | hit, put
              """),
          Operation.of(
              "computeIfAbsent",
              cache -> cache.computeIfAbsent(KEY, SOON, key -> 2L),
              """
              absent        | 2     | 2 5m     | write k=2 | CREATED k=2   | miss, put, load
              live          | 1     | 1 access |           |               | hit
              """),
          Operation.of(
              "computeIfAbsent that finds nothing",
              cache -> cache.computeIfAbsent(KEY, SOON, key -> null),
              """
              absent        | null  | -        |           |               | miss
              live          | 1     | 1 access |           |               | hit
              """),
          Operation.of(
              "computeIfAbsent that throws",
              cache -> cache.computeIfAbsent(KEY, SOON, key -> fail()),
              """
              absent        | ArithmeticException | -        |           |               | miss
              live          | 1                   | 1 access |           |               | hit
              """),
          Operation.of(
              "computeAllIfAbsent",
              cache -> cache.computeAllIfAbsent(KEYS, SOON, keys -> Map.of(KEY, 2L)),
              """
              absent        | {k=2} | 2 5m     | write k=2 | CREATED k=2   | miss, put, load
              live          | {k=1} | 1 access |           |               | hit
              """),
          Operation.of(
              "computeAllIfAbsent that finds nothing",
              cache -> cache.computeAllIfAbsent(KEYS, SOON, keys -> Map.of()),
              """
              absent        | {}    | -        |           |               | miss
              live          | {k=1} | 1 access |           |               | hit
              """));

  private static final List<Operation> REMOVALS =
      List.of(
          Operation.of(
              "remove",
              cache -> cache.remove(KEY),
              """
              absent        | false | -        | delete k  |               |
              live          | true  | -        | delete k  | REMOVED k=1   | removal
              """),
          Operation.of(
              "remove of an equal value",
              cache -> cache.remove(KEY, 1L),
              """
              absent        | false | -        |           |               | miss
              live          | true  | -        | delete k  | REMOVED k=1   | hit, removal
              """),
          Operation.of(
              "remove of another value",
              cache -> cache.remove(KEY, 3L),
              """
              absent        | false | -        |           |               | miss
              live          | false | 1 access |           |               | hit
              """),
          Operation.of(
              "getAndRemove",
              cache -> cache.getAndRemove(KEY),
              """
              absent        | null  | -        | delete k  |               | miss
              live          | 1     | -        | delete k  | REMOVED k=1   | hit, removal
              """),
          Operation.of(
              "removeAll of some keys",
              run(cache -> cache.removeAll(KEYS)),
              """
              absent        | -     | -        | deleteAll k |               |
              live          | -     | -        | deleteAll k | REMOVED k=1   | removal
              """),
          Operation.of(
              "removeAll",
              run(Cache::removeAll),
              """
              absent        | -     | -        |             |               |
              live          | -     | -        | deleteAll k | REMOVED k=1   | removal
              """),
          Operation.of(
              "invalidateMatching",
              cache -> cache.invalidateMatching("?"),
              """
              absent        | 0     | -        |           |               |
              live          | 1     | -        |           | REMOVED k=1   | removal
              """),
          Operation.of(
              "invalidateMatching of other keys",
              cache -> cache.invalidateMatching("k?"),
              """
              absent        | 0     | -        |           |               |
              live          | 0     | 1 kept   |           |               |
              """),
          Operation.of(
              "clear",
              run(Cache::clear),
              """
              absent        | -     | -        |           |               |
              live          | -     | -        |           |               |
              """),
          Operation.of(
              "an iterator's remove",
              cache -> iterate(cache, Iterator::remove),
              """
              absent        | {}    | -        |           |               |
              live          | {k=1} | -        | delete k  | REMOVED k=1   | hit, removal
              """));

  private static final List<Operation> DEADLINES =
      List.of(
          Operation.of(
              "expire",
              cache -> cache.expire(KEY, EARLIER),
              """
              absent        | false | -        |           |               |
              live          | true  | 1 5m     |           |               |
              """),
          Operation.of(
              "expire with zero",
              cache -> cache.expire(KEY, Duration.ZERO),
              """
              absent        | false | -        |           |               |
              live          | true  | -        |           | EXPIRED k=1   |
              """),
          Operation.of(
              "expireAt",
              cache -> cache.expireAt(KEY, FAR),
              """
              absent        | false | -        |           |               |
              live          | true  | 1 far    |           |               |
              """),
          Operation.of(
              "expireAt in the past",
              cache -> cache.expireAt(KEY, Instant.EPOCH),
              """
              absent        | false | -        |           |               |
              live          | true  | -        |           | EXPIRED k=1   |
              """),
          Operation.of(
              "expire NX",
              cache -> cache.expire(KEY, EARLIER, NX),
              """
              absent        | false | -        |           |               |
              eternal       | true  | 1 5m     |           |               |
              timed         | false | 1 kept   |           |               |
              """),
          Operation.of(
              "expire XX",
              cache -> cache.expire(KEY, EARLIER, XX),
              """
              absent        | false | -        |           |               |
              eternal       | false | 1 kept   |           |               |
              timed         | true  | 1 5m     |           |               |
              """),
          Operation.of(
              "expire GT, to later",
              cache -> cache.expire(KEY, LATER, GT),
              """
              absent        | false | -        |           |               |
              eternal       | false | 1 kept   |           |               |
              timed         | true  | 1 9h     |           |               |
              """),
          Operation.of(
              "expire GT, to earlier",
              cache -> cache.expire(KEY, EARLIER, GT),
              """
              absent        | false | -        |           |               |
              eternal       | false | 1 kept   |           |               |
              timed         | false | 1 kept   |           |               |
              """),
          Operation.of(
              "expire LT, to later",
              cache -> cache.expire(KEY, LATER, LT),
              """
              absent        | false | -        |           |               |
              eternal       | true  | 1 9h     |           |               |
              timed         | false | 1 kept   |           |               |
              """),
          Operation.of(
              "expire LT, to earlier",
              cache -> cache.expire(KEY, EARLIER, LT),
              """
              absent        | false | -        |           |               |
              eternal       | true  | 1 5m     |           |               |
              timed         | true  | 1 5m     |           |               |
              """),
          Operation.of(
              "expire XX GT",
              cache -> cache.expire(KEY, LATER, XX, GT),
              """
              absent        | false | -        |           |               |
              eternal       | false | 1 kept   |           |               |
              timed         | true  | 1 9h     |           |               |
              """),
          Operation.of(
              "expire XX LT",
              cache -> cache.expire(KEY, EARLIER, XX, LT),
              """
              absent        | false | -        |           |               |
              eternal       | false | 1 kept   |           |               |
              timed         | true  | 1 5m     |           |               |
              """),
          Operation.of(
              "expire GT, to the past",
              cache -> cache.expire(KEY, EARLIER.negated(), GT),
              """
              absent        | false | -        |           |               |
              live          | false | 1 kept   |           |               |
              """),
          Operation.of(
              "persist",
              cache -> cache.persist(KEY),
              """
              absent        | false | -        |           |               |
              eternal       | false | 1 kept   |           |               |
              timed         | true  | 1 none   |           |               |
              """),
          Operation.of(
              "ttl",
              cache -> sign(cache.ttl(KEY)),
              """
              absent        | -2       | -        |           |               |
              eternal       | -1       | 1 kept   |           |               |
              timed         | positive | 1 kept   |           |               |
              """),
          Operation.of(
              "pttl",
              cache -> sign(cache.pttl(KEY)),
              """
              absent        | -2       | -        |           |               |
              eternal       | -1       | 1 kept   |           |               |
              timed         | positive | 1 kept   |           |               |
              """),
          Operation.of(
              "pexpireTime",
              cache -> sign(cache.pexpireTime(KEY)),
              """
              absent        | -2       | -        |           |               |
              eternal       | -1       | 1 kept   |           |               |
              timed         | positive | 1 kept   |           |               |
              """));

  private static final List<Operation> PROCESSORS =
      List.of(
          Operation.of(
              "a processor that asks if the entry exists",
              cache -> cache.invoke(KEY, (entry, arguments) -> entry.exists()),
              """
              absent        | false | -        |           |               | miss
              live          | true  | 1 kept   |           |               | hit
              """),
          Operation.of(
              "a processor that reads",
              cache -> cache.invoke(KEY, (entry, arguments) -> entry.getValue()),
              """
              absent        | null  | -        |           |               | miss
              absent+loader | 7     | 7 create | load k    | CREATED k=7   | miss, load
              live          | 1     | 1 access |           |               | hit
              """),
          Operation.of(
              "a processor that sets",
              process(entry -> entry.setValue(2L)),
              """
              absent        | -     | 2 create | write k=2 | CREATED k=2   | miss, put
              live          | -     | 2 update | write k=2 | UPDATED k=1>2 | hit, put
              """),
          Operation.of(
              "a processor that reads and sets",
              process(
                  entry -> {
                    entry.getValue();
                    entry.setValue(2L);
                  }),
              """
              absent        | -     | 2 create | write k=2         | CREATED k=2   | miss, put
              absent+loader | -     | 2 create | load k, write k=2 | CREATED k=2   | miss, put
              live          | -     | 2 update | write k=2         | UPDATED k=1>2 | hit, put
              """),
          Operation.of(
              "a processor that removes",
              process(MutableEntry::remove),
              """
              absent        | -     | -        | delete k  |               | miss
              live          | -     | -        | delete k  | REMOVED k=1   | hit, removal
              """),
          Operation.of(
              "a processor that sets and removes",
              process(
                  entry -> {
                    entry.setValue(2L);
                    entry.remove();
                  }),
              """
              absent        | -     | -        |           |               | miss
              live          | -     | -        | delete k  | REMOVED k=1   | hit, removal
              """),
          Operation.of(
              "a processor that removes and sets",
              process(
                  entry -> {
                    entry.remove();
                    entry.setValue(2L);
                  }),
              """
              absent        | -     | 2 create | write k=2 | CREATED k=2   | miss, put
              live          | -     | 2 update | write k=2 | UPDATED k=1>2 | hit, put
              """),
          Operation.of(
              "a processor that sets a lifetime",
              process(entry -> setLifetime(entry, SOON)),
              """
              absent        | -     | -        |           |               | miss
              live          | -     | 1 5m     |           |               | hit
              """),
          Operation.of(
              "a processor that sets FOREVER",
              process(entry -> setLifetime(entry, FOREVER)),
              """
              absent        | -     | -        |           |               | miss
              live          | -     | 1 none   |           |               | hit
              """),
          Operation.of(
              "a processor that sets a past deadline",
              process(entry -> setLifetime(entry, PAST)),
              """
              absent        | -     | -        |           |               | miss
              live          | -     | -        |           | EXPIRED k=1   | hit
              """),
          Operation.of(
              "a processor that reads and sets a lifetime",
              process(
                  entry -> {
                    entry.getValue();
                    setLifetime(entry, SOON);
                  }),
              """
              absent        | -     | -        |           |               | miss
              absent+loader | -     | 7 5m     | load k    | CREATED k=7   | miss, load
              live          | -     | 1 5m     |           |               | hit
              """),
          Operation.of(
              "a processor that sets a value and a lifetime",
              process(
                  entry -> {
                    setLifetime(entry, SOON);
                    entry.setValue(2L);
                  }),
              """
              absent        | -     | 2 5m     | write k=2 | CREATED k=2   | miss, put
              live          | -     | 2 5m     | write k=2 | UPDATED k=1>2 | hit, put
              """),
          Operation.of(
              "a processor that sets a value and KEEP",
              process(
                  entry -> {
                    entry.setValue(2L);
                    setLifetime(entry, KEEP);
                  }),
              """
              absent        | -     | 2 none   | write k=2 | CREATED k=2   | miss, put
              live          | -     | 2 kept   | write k=2 | UPDATED k=1>2 | hit, put
              """),
          Operation.of(
              "a processor that sets and throws",
              process(
                  entry -> {
                    entry.setValue(2L);
                    setLifetime(entry, SOON);
                    fail();
                  }),
              """
              absent        | EntryProcessorException | -        |           |               | miss
              live          | EntryProcessorException | 1 kept   |           |               | hit
              """),
          Operation.of(
              "invokeAll",
              cache -> cache.invokeAll(KEYS, Operations::setAndSayIfItExisted).get(KEY).get(),
              """
              absent        | false | 2 create | write k=2 | CREATED k=2   | miss, put
              live          | true  | 2 update | write k=2 | UPDATED k=1>2 | hit, put
              """));

  private Operations() {}

  static Stream<Operation> all() {
    return Stream.concat(blocking(), AsyncOperations.all());
  }

  static Operation named(String name) {
    return blocking().filter(operation -> operation.name().equals(name)).findAny().orElseThrow();
  }

  private static Stream<Operation> blocking() {
    return Stream.of(READS, WRITES, REMOVALS, DEADLINES, PROCESSORS).flatMap(List::stream);
  }

  private static Operation.Call run(Consumer<MayflyCache<String, Long>> call) {
    return cache -> {
      call.accept(cache);
      return NOTHING;
    };
  }

  private static Operation.Call process(Consumer<MutableEntry<String, Long>> steps) {
    return cache ->
        cache.invoke(
            KEY,
            (entry, arguments) -> {
              steps.accept(entry);
              return NOTHING;
            });
  }

  private static void setLifetime(MutableEntry<String, Long> entry, Lifetime lifetime) {
    entry.unwrap(MayflyEntry.class).setLifetime(lifetime);
  }

  private static boolean setAndSayIfItExisted(MutableEntry<String, Long> entry, Object... unused) {
    boolean existed = entry.exists();
    entry.setValue(2L);
    return existed;
  }

  private static String loadAll(Cache<String, Long> cache, boolean replace) throws Exception {
    var done = new CompletionListenerFuture();
    cache.loadAll(KEYS, replace, done);
    done.get(1, MINUTES);
    return NOTHING;
  }

  private static Map<String, Long> iterate(
      Cache<String, Long> cache, Consumer<Iterator<?>> afterEach) {
    Map<String, Long> seen = new HashMap<>();
    for (var iterator = cache.iterator(); iterator.hasNext(); afterEach.accept(iterator)) {
      Cache.Entry<String, Long> entry = iterator.next();
      seen.put(entry.getKey(), entry.getValue());
    }
    return seen;
  }

  static Object sign(long reply) {
    return reply > 0 ? "positive" : reply;
  }

  static Long fail() {
    throw new ArithmeticException("The caller's code failed.");
  }
}
