package dev.mayfly.stress;

import dev.mayfly.ExpireOption;
import java.time.Instant;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.LongGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

/** One key that dies at the first tick unless it is renewed, with the sampler at work. */
@Param(name = "value", gen = LongGen.class, conf = "1:3")
@Param(name = "deadline", gen = IntGen.class, conf = "1:4")
public final class MovingClock extends Subject {
  private static final String KEY = "key";

  public MovingClock() {
    super(PLAIN, 2);
    cache.set(KEY, 1L, until(2));
  }

  @Operation
  public void tick() {
    time.advance(1);
  }

  @Operation
  public void sweep() {
    stores.sweep();
  }

  @Operation
  public Long get() {
    return cache.get(KEY);
  }

  @Operation
  public long pttl() {
    return cache.pttl(KEY);
  }

  @Operation
  public Long getAndPut(@Param(name = "value") long value) {
    return cache.getAndPut(KEY, value);
  }

  @Operation
  public Long getAndSet(@Param(name = "value") long value, @Param(name = "deadline") int deadline) {
    return cache.getAndSet(KEY, value, until(deadline));
  }

  @Operation
  public boolean setIfAbsent(
      @Param(name = "value") long value, @Param(name = "deadline") int deadline) {
    return cache.setIfAbsent(KEY, value, until(deadline));
  }

  @Operation
  public boolean replace(@Param(name = "value") long old, @Param(name = "value") long value) {
    return cache.replace(KEY, old, value);
  }

  @Operation
  public long increment(@Param(name = "deadline") int deadline) {
    return cache.increment(KEY, 1, until(deadline));
  }

  @Operation
  public Long getAndRemove() {
    return cache.getAndRemove(KEY);
  }

  @Operation
  public boolean expireAt(@Param(name = "deadline") int deadline) {
    return cache.expireAt(KEY, Instant.ofEpochMilli(deadline));
  }

  @Operation
  public boolean extendTo(@Param(name = "deadline") int deadline) {
    return cache.expireAt(KEY, Instant.ofEpochMilli(deadline), ExpireOption.GT);
  }

  @Operation
  public boolean persist() {
    return cache.persist(KEY);
  }
}
