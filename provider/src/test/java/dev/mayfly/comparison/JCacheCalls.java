package dev.mayfly.comparison;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.integration.CompletionListenerFuture;
import javax.cache.processor.EntryProcessor;

/** Draws random calls of JCache's methods, on few enough keys and values that they often meet. */
final class JCacheCalls {
  static final List<String> KEYS = List.of("a", "b", "c", "d", "e");

  private final Random random;

  interface Action {
    Object on(Cache<String, Long> cache) throws Exception;
  }

  record Call(String method, String arguments, Action action) {}

  private enum Step {
    EXISTS,
    GET,
    SET,
    REMOVE
  }

  JCacheCalls(Random random) {
    this.random = random;
  }

  Call next() {
    String key = pick(KEYS);
    long value = random.nextInt(3);
    long other = random.nextInt(3);
    boolean replace = random.nextBoolean();
    Set<String> keys = KEYS.stream().filter(unused -> random.nextBoolean()).collect(toSet());
    Map<String, Long> entries = keys.stream().collect(toMap(each -> each, each -> value));
    List<Step> steps =
        Stream.generate(() -> pick(List.of(Step.values()))).limit(1 + random.nextInt(2)).toList();
    String one = key + ", " + value;

    return pick(
        List.of(
            new Call("get", key, cache -> cache.get(key)),
            new Call("getAll", "" + keys, cache -> new TreeMap<>(cache.getAll(keys))),
            new Call("containsKey", key, cache -> cache.containsKey(key)),
            new Call("loadAll", keys + ", " + replace, cache -> loadAll(cache, keys, replace)),
            new Call("iterator", "", JCacheCalls::contents),
            new Call("put", one, run(cache -> cache.put(key, value))),
            new Call("putAll", "" + entries, run(cache -> cache.putAll(entries))),
            new Call("getAndPut", one, cache -> cache.getAndPut(key, value)),
            new Call("putIfAbsent", one, cache -> cache.putIfAbsent(key, value)),
            new Call("replace", one, cache -> cache.replace(key, value)),
            new Call("replace", one + ", " + other, cache -> cache.replace(key, value, other)),
            new Call("getAndReplace", one, cache -> cache.getAndReplace(key, value)),
            new Call("remove", one, cache -> cache.remove(key, value)),
            new Call("invoke", one + ", " + steps, cache -> cache.invoke(key, of(steps, value))),
            new Call(
                "invokeAll",
                entries + ", " + steps,
                cache -> invokeAll(cache, keys, of(steps, value))),
            pick(
                List.of(
                    new Call("remove", key, cache -> cache.remove(key)),
                    new Call("getAndRemove", key, cache -> cache.getAndRemove(key)),
                    new Call("removeAll", "" + keys, run(cache -> cache.removeAll(keys))),
                    new Call("removeAll", "", run(Cache::removeAll)),
                    new Call("clear", "", run(Cache::clear))))));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Action run(Consumer<Cache<String, Long>> call) {
    return cache -> {
      call.accept(cache);
      return null;
    };
  }

  /** Returns a processor that takes the steps and returns what it saw. */
  private static EntryProcessor<String, Long, List<Object>> of(List<Step> steps, long value) {
    return (entry, arguments) -> {
      List<Object> seen = new ArrayList<>();
      for (Step step : steps) {
        switch (step) {
          case EXISTS -> seen.add(entry.exists());
          case GET -> seen.add(entry.getValue());
          case SET -> entry.setValue(value);
          case REMOVE -> entry.remove();
        }
      }
      return seen;
    };
  }

  private static Map<String, Object> invokeAll(
      Cache<String, Long> cache, Set<String> keys, EntryProcessor<String, Long, ?> processor) {
    Map<String, Object> results = new TreeMap<>();
    cache.invokeAll(keys, processor).forEach((key, result) -> results.put(key, result.get()));
    return results;
  }

  private static Void loadAll(Cache<String, Long> cache, Set<String> keys, boolean replace)
      throws Exception {
    var done = new CompletionListenerFuture();
    cache.loadAll(keys, replace, done);
    return done.get(1, MINUTES);
  }

  private static Map<String, Long> contents(Cache<String, Long> cache) {
    Map<String, Long> contents = new TreeMap<>();
    cache.forEach(entry -> contents.put(entry.getKey(), entry.getValue()));
    return contents;
  }
}
