package dev.mayfly.benchmarks;

import java.io.Serializable;
import java.util.function.IntFunction;
import org.springframework.cache.interceptor.SimpleKey;

/** The keys and values of a workload. Each call makes a new object, equal for equal numbers. */
enum Data {
  LONGS(Data::id, Data::number),
  STRING_KEYS(n -> "session:" + Long.toHexString(id(n)), Data::number),
  RECORD_KEYS(n -> new AccountKey(n % 16, id(n)), Data::number),
  ORDERS(Data::id, Order::new),
  SIMPLE_KEYS(Data::simpleKey, Data::number),
  SIMPLE_KEY_VALUES(Data::id, Data::simpleKey);

  private record AccountKey(int tenant, long id) implements Serializable {}

  @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
  private final IntFunction<Object> keys;

  @SuppressWarnings("ImmutableEnumChecker")
  private final IntFunction<Object> values;

  Data(IntFunction<Object> keys, IntFunction<Object> values) {
    this.keys = keys;
    this.values = values;
  }

  Object key(int n) {
    return keys.apply(n);
  }

  Object value(int n) {
    return values.apply(n);
  }

  /** Scatters the numbers: consecutive keys would never collide in a table. */
  private static long id(int n) {
    long mixed = (n + 1) * 0x9E3779B97F4A7C15L;
    return (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
  }

  private static long number(int n) {
    return 1_000L + n;
  }

  private static Object simpleKey(int n) {
    return new SimpleKey(id(n), "en-GB");
  }
}
