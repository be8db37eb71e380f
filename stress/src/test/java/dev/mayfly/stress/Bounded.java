package dev.mayfly.stress;

import dev.mayfly.Lifetime;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

/** A full cache of one entry. Which key stays is the policy's choice, so writes return nothing. */
@Param(name = "key", gen = IntGen.class, conf = "1:3")
public final class Bounded extends Subject {
  public Bounded() {
    super(PLAIN.withEviction(true).withMaxEntries(1), 8);
    cache.put(1, 0L);
  }

  @Operation
  public void put(@Param(name = "key") int key) {
    cache.put(key, 0L);
  }

  @Operation
  public void increment(@Param(name = "key") int key) {
    cache.increment(key, 1, Lifetime.FOREVER);
  }

  @Operation
  public void clear() {
    cache.clear();
  }

  /** Not an operation, since the bound holds only once the writers have ended. */
  public long count() {
    long count = 0;
    for (int key = 1; key <= 3; key++) {
      count += cache.containsKey(key) ? 1 : 0;
    }
    return count;
  }
}
