package dev.mayfly.comparison;

import static java.util.stream.Collectors.joining;

import dev.mayfly.ExpireOption;
import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Draws random Redis commands, each with the call on Mayfly that stands for it. */
final class RedisCommands {
  static final String ERROR = "error";

  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  private final Random random;
  private final long startMillis;

  record Command(String text, Function<MayflyCache<String, Long>, Object> call) {
    /** Makes the call, and words its result as Redis would. */
    String replyOf(MayflyCache<String, Long> cache) {
      try {
        Object result = call.apply(cache);
        return String.valueOf(result instanceof Boolean yes ? (Object) (yes ? 1 : 0) : result);
      } catch (IllegalArgumentException | ArithmeticException e) {
        return ERROR;
      }
    }
  }

  /** SET's or GETEX's deadline option. The lifetime is made late, because making it may throw. */
  private record Option(String text, Supplier<Lifetime> lifetime) {}

  RedisCommands(Random random, long startMillis) {
    this.random = random;
    this.startMillis = startMillis;
  }

  Command next(String key) {
    long value = pick(0L, 1L, -7L, 1L << 53, Long.MAX_VALUE, Long.MIN_VALUE);
    long ttl = pick(positiveTtl(), positiveTtl(), positiveTtl(), 0L, -1L);
    long deadline = deadline();
    ExpireOption[] conditions = conditions();
    String when = Arrays.stream(conditions).map(condition -> " " + condition).collect(joining());
    Option onSet = pick(timed(ttl), timed(ttl), forever(""), keep(" KEEPTTL"));
    // Redis and Valkey differ on an invalid time for a missing key, so GETEX gets only valid ones.
    Option onGet = pick(timed(positiveTtl()), forever(" PERSIST"), keep(""));
    String set = "SET " + key + " " + value + onSet.text();
    Supplier<Lifetime> lifetime = onSet.lifetime();

    return pick(
        new Command(set, cache -> ok(() -> cache.set(key, value, lifetime.get()))),
        new Command(set + " NX", cache -> okIf(cache.setIfAbsent(key, value, lifetime.get()))),
        new Command(set + " XX", cache -> okIf(cache.setIfPresent(key, value, lifetime.get()))),
        new Command(set + " GET", cache -> cache.getAndSet(key, value, lifetime.get())),
        new Command(
            "INCRBY " + key + " " + value, cache -> cache.increment(key, value, Lifetime.FOREVER)),
        new Command(
            "GETEX " + key + onGet.text(),
            cache -> cache.getAndExpire(key, onGet.lifetime().get())),
        new Command(
            "EXPIRE " + key + " " + ttl + when,
            cache -> cache.expire(key, Duration.ofSeconds(ttl), conditions)),
        new Command(
            "PEXPIRE " + key + " " + ttl + when,
            cache -> cache.expire(key, Duration.ofMillis(ttl), conditions)),
        new Command(
            "PEXPIREAT " + key + " " + deadline + when,
            cache -> cache.expireAt(key, Instant.ofEpochMilli(deadline), conditions)),
        new Command("PERSIST " + key, cache -> cache.persist(key)),
        new Command("TTL " + key, cache -> cache.ttl(key)),
        new Command("PTTL " + key, cache -> cache.pttl(key)),
        new Command("EXISTS " + key, cache -> cache.containsKey(key)),
        pick(
            new Command("DEL " + key, cache -> cache.remove(key)),
            new Command("GETDEL " + key, cache -> cache.getAndRemove(key))));
  }

  /** Some end within the run, and some lie either side of where TTL's rounding turns. */
  private long positiveTtl() {
    return pick(1L, 2L, 5L, 499L, 501L, 1502L, 60_000L);
  }

  /** There are few, so that GT and LT meet equal ones. */
  private long deadline() {
    return startMillis + pick(-1, 1, 2, 3) * DAY_MILLIS;
  }

  private ExpireOption[] conditions() {
    return Stream.generate(() -> pick(ExpireOption.values()))
        .limit(random.nextInt(3))
        .toArray(ExpireOption[]::new);
  }

  private Option timed(long ttl) {
    Option relative = new Option(" PX " + ttl, () -> Lifetime.of(Duration.ofMillis(ttl)));
    long deadline = deadline();
    Lifetime until = Lifetime.until(Instant.ofEpochMilli(deadline));
    return pick(relative, relative, new Option(" PXAT " + deadline, () -> until));
  }

  private static Option forever(String text) {
    return new Option(text, () -> Lifetime.FOREVER);
  }

  private static Option keep(String text) {
    return new Option(text, () -> Lifetime.KEEP);
  }

  private static String ok(Runnable call) {
    call.run();
    return "OK";
  }

  private static String okIf(boolean written) {
    return written ? "OK" : null;
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
