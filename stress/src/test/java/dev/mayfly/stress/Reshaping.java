package dev.mayfly.stress;

import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

/** A few keys in a table that is one step from changing its shape. */
@Param(name = "key", gen = IntGen.class, conf = "1:5")
public abstract class Reshaping extends Subject {
  Reshaping(int segmentBuckets) {
    super(PLAIN, segmentBuckets);
  }

  Object key(int number) {
    return number;
  }

  /** Adds entries that die at the first tick. */
  final void fill(int first, int last) {
    for (int number = first; number <= last; number++) {
      cache.set(key(number), 0L, until(2));
    }
  }

  @Operation
  public Long get(@Param(name = "key") int number) {
    return cache.get(key(number));
  }

  @Operation
  public boolean putIfAbsent(@Param(name = "key") int number) {
    return cache.putIfAbsent(key(number), 0L);
  }

  @Operation
  public long increment(@Param(name = "key") int number) {
    return cache.increment(key(number), 1, until(3));
  }

  @Operation
  public Long getAndRemove(@Param(name = "key") int number) {
    return cache.getAndRemove(key(number));
  }

  @Operation
  public void tickAndSweep() {
    time.advance(1);
    stores.sweep();
  }

  /** The next new key splits the only segment. */
  public static final class Growing extends Reshaping {
    public Growing() {
      super(2);
      fill(1, 3);
    }
  }

  /** The next removal shrinks the only segment. */
  public static final class Shrinking extends Reshaping {
    public Shrinking() {
      super(64);
      fill(1, 14);
      for (int number = 3; number <= 14; number++) {
        cache.remove(key(number));
      }
    }
  }

  /** All keys have one hash code, and the next new one starts a crowd. */
  public static final class Colliding extends Reshaping {
    private static final String[] KEYS = new String[16];

    static {
      for (int number = 0; number < KEYS.length; number++) {
        String bits = Integer.toBinaryString(KEYS.length + number).substring(1);
        KEYS[number] = bits.replace("0", "Aa").replace("1", "BB");
      }
    }

    public Colliding() {
      super(64);
      fill(4, 11);
    }

    @Override
    Object key(int number) {
      return KEYS[number];
    }
  }
}
