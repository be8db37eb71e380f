package dev.mayfly.stress;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyConfiguration;
import java.time.Duration;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.LongGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

/**
 * One key whose deadline reads slide, under writes with and without a claim.
 *
 * <p>The clock stands still. A time to live counts from some moment during its call, which need not
 * be the moment at which the call takes effect.
 */
@Param(name = "value", gen = LongGen.class, conf = "1:3")
@Param(name = "ttl", gen = IntGen.class, conf = "1:3")
public final class Session extends Subject {
  private static final String KEY = "key";
  private static final MayflyConfiguration<Object, Long> SLIDING =
      PLAIN.withExpireAfterAccess(Duration.ofMillis(10));

  public Session() {
    super(SLIDING, 2);
    cache.put(KEY, 1L);
    time.advance(1);
  }

  @Operation
  public Long get() {
    return cache.get(KEY);
  }

  @Operation
  public long pexpireTime() {
    return cache.pexpireTime(KEY);
  }

  @Operation
  public void put(@Param(name = "value") long value) {
    cache.put(KEY, value);
  }

  @Operation
  public boolean putIfAbsent(@Param(name = "value") long value) {
    return cache.putIfAbsent(KEY, value);
  }

  @Operation
  public boolean setIfPresent(@Param(name = "value") long value, @Param(name = "ttl") int ttl) {
    return cache.setIfPresent(KEY, value, Lifetime.of(Duration.ofMillis(ttl)));
  }

  @Operation
  public boolean replace(@Param(name = "value") long old, @Param(name = "value") long value) {
    return cache.replace(KEY, old, value);
  }

  @Operation
  public boolean removeIf(@Param(name = "value") long old) {
    return cache.remove(KEY, old);
  }

  @Operation
  public long increment() {
    return cache.increment(KEY, 1, Lifetime.DEFAULT);
  }

  @Operation
  public boolean expire(@Param(name = "ttl") int ttl) {
    return cache.expire(KEY, Duration.ofMillis(ttl));
  }

  @Operation
  public Long getAndExpire(@Param(name = "ttl") int ttl) {
    return cache.getAndExpire(KEY, Lifetime.of(Duration.ofMillis(ttl)));
  }

  @Operation
  public boolean remove() {
    return cache.remove(KEY);
  }

  @Operation
  public void clear() {
    cache.clear();
  }
}
