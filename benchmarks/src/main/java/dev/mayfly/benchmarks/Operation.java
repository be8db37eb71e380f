package dev.mayfly.benchmarks;

import dev.mayfly.Lifetime;
import java.io.Serializable;
import java.time.Instant;
import java.util.concurrent.ExecutionException;
import javax.cache.Cache;
import javax.cache.integration.CompletionListenerFuture;
import javax.cache.processor.EntryProcessor;
import javax.cache.processor.MutableEntry;
import org.jspecify.annotations.Nullable;

/** The measured calls on a cache. Each returns what {@link Workload.Call#run} asks for. */
enum Operation {
  GET((c, i) -> c.cache.get(c.key(i))),
  GET_ABSENT((c, i) -> c.cache.get(c.key(i)) == null),
  CONTAINS_KEY((c, i) -> c.cache.containsKey(c.key(i))),
  PUT(Operation::put),
  MIX((c, i) -> (i & 3) == 0 ? put(c, i) : c.cache.get(c.key(i))),
  GET_OR_PUT((c, i) -> c.cache.get(c.key(i)) != null || put(c, i)),
  GET_AND_PUT((c, i) -> c.cache.getAndPut(c.key(i), c.value(i))),
  PUT_IF_ABSENT((c, i) -> !c.cache.putIfAbsent(c.key(i), c.value(i))),
  REPLACE((c, i) -> c.cache.replace(c.key(i), c.value(i))),
  REPLACE_IF_EQUAL((c, i) -> c.cache.replace(c.key(i), c.firstValue(), c.firstValue())),
  GET_AND_REPLACE((c, i) -> c.cache.getAndReplace(c.key(i), c.value(i))),
  REMOVE((c, i) -> putBack(c, i, c.cache.remove(c.key(i)))),
  REMOVE_IF_EQUAL((c, i) -> putBack(c, i, c.cache.remove(c.key(i), c.firstValue()))),
  GET_AND_REMOVE((c, i) -> putBack(c, i, c.cache.getAndRemove(c.key(i)))),
  INVOKE((c, i) -> c.cache.invoke(c.key(i), Increment.INSTANCE)),

  GET_ALL((c, i) -> c.cache.getAll(c.keys(i)).size() == Caller.BATCH_SIZE),
  PUT_ALL(Operation::putAll),
  INVOKE_ALL(
      (c, i) -> c.cache.invokeAll(c.keys(i), Increment.INSTANCE).size() == Caller.BATCH_SIZE),
  LOAD_ALL(Operation::loadAll),
  REMOVE_KEYS(
      (c, i) -> {
        c.cache.removeAll(c.keys(i));
        return putAll(c, i);
      }),
  ITERATE(Operation::iterate),
  REMOVE_ALL(
      (c, i) -> {
        c.cache.removeAll();
        return !c.cache.containsKey(c.key(i));
      }),
  CLEAR(
      (c, i) -> {
        c.cache.clear();
        return !c.cache.containsKey(c.key(i));
      }),

  EXPIRE((c, i) -> c.mayfly().expire(c.key(i), Setup.LIFETIME)),
  EXPIRE_AT((c, i) -> c.mayfly().expireAt(c.key(i), Arguments.DEADLINE)),
  PERSIST((c, i) -> c.mayfly().expire(c.key(i), Setup.LIFETIME) && c.mayfly().persist(c.key(i))),
  TTL((c, i) -> c.mayfly().ttl(c.key(i)) > 0),
  PTTL((c, i) -> c.mayfly().pttl(c.key(i)) > 0),
  PEXPIRE_TIME((c, i) -> c.mayfly().pexpireTime(c.key(i)) > 0),
  SET(
      (c, i) -> {
        c.mayfly().set(c.key(i), c.value(i), Arguments.LIFETIME);
        return true;
      }),
  SET_IF_ABSENT((c, i) -> !c.mayfly().setIfAbsent(c.key(i), c.value(i), Arguments.LIFETIME)),
  SET_IF_PRESENT((c, i) -> c.mayfly().setIfPresent(c.key(i), c.value(i), Arguments.LIFETIME)),
  GET_AND_SET((c, i) -> c.mayfly().getAndSet(c.key(i), c.value(i), Arguments.LIFETIME)),
  GET_AND_EXPIRE((c, i) -> c.mayfly().getAndExpire(c.key(i), Arguments.LIFETIME)),
  INCREMENT((c, i) -> c.mayfly().increment(c.key(i), 1, Arguments.LIFETIME) > 1),
  COMPUTE_IF_ABSENT((c, i) -> c.mayfly().computeIfAbsent(c.key(i), Arguments.LIFETIME, k -> null)),
  SIZE((c, i) -> c.mayfly().size() > 0),
  STATISTICS((c, i) -> c.mayfly().statistics());

  interface Body {
    @Nullable Object run(Caller caller, int step);
  }

  @SuppressWarnings("ImmutableEnumChecker") // The bodies have no state.
  final Body body;

  Operation(Body body) {
    this.body = body;
  }

  /** Returns whether most calls only read, so that cache2k answers them without the clock. */
  boolean mostlyReads() {
    return switch (this) {
      case GET, GET_ABSENT, CONTAINS_KEY, MIX, GET_ALL, ITERATE -> true;
      default -> false;
    };
  }

  private static boolean put(Caller caller, int step) {
    caller.cache.put(caller.key(step), caller.value(step));
    return true;
  }

  private static @Nullable Object putBack(Caller caller, int step, @Nullable Object removed) {
    caller.cache.putIfAbsent(caller.key(step), caller.firstValue());
    return removed;
  }

  private static boolean putAll(Caller caller, int step) {
    caller.cache.putAll(caller.entries(step));
    return true;
  }

  private static boolean loadAll(Caller caller, int step) {
    var loaded = new CompletionListenerFuture();
    caller.cache.loadAll(caller.keys(step), true, loaded);
    try {
      loaded.get();
      return true;
    } catch (ExecutionException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static boolean iterate(Caller caller, int step) {
    int values = 0;
    for (Cache.Entry<Object, Object> entry : caller.cache) {
      values += entry.getValue() != null ? 1 : 0;
    }
    return values > 0;
  }

  private static final class Arguments {
    static final Lifetime LIFETIME = Lifetime.of(Setup.LIFETIME);
    static final Instant DEADLINE = Instant.parse("2200-01-01T00:00:00Z");
  }

  private enum Increment implements EntryProcessor<Object, Object, Object>, Serializable {
    INSTANCE;

    @Override
    public Object process(MutableEntry<Object, Object> entry, Object... arguments) {
      Long next = (Long) entry.getValue() + 1;
      entry.setValue(next);
      return next;
    }
  }
}
