package dev.mayfly.stress;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.internal.cache.Call;
import dev.mayfly.internal.cache.MethodCache;
import dev.mayfly.internal.store.Activity;
import dev.mayfly.internal.store.Holds;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jetbrains.lincheck.datastructures.Operation;

/**
 * One key in front of a database whose row is a version number.
 *
 * <p>An overtaken load returns a value that it never stores, so loads are not linearizable, and
 * their values are not compared. What they promise is that nobody who asks after an update has
 * ended gets an older version. Each read answers whether that held, as it always does on one
 * thread.
 */
public abstract class Loading extends Subject {
  private static final String KEY = "key";
  private static final String TAG = "tag";

  /** The key starts absent. */
  public static final class Missing extends Loading {}

  /** The key starts due for refresh. */
  public static final class Due extends Loading {
    public Due() {
      tagged.put(KEY, 0L);
      time.advance(1);
    }
  }

  final MayflyCache<Object, Long> tagged = cache.tagged(TAG);
  private final MethodCache<Object, Long> methods = MethodCache.of(cache);
  private final AtomicLong row = new AtomicLong();
  private final AtomicLong queries = new AtomicLong();

  /** The newest version whose update has ended. */
  private final AtomicLong promised = new AtomicLong();

  Loading() {
    super(PLAIN.withRefreshAfterWrite(Duration.ofMillis(1)), 2);
  }

  private long query() {
    queries.incrementAndGet();
    return row.get();
  }

  private boolean isFresh(LongSupplier read) {
    Holds.forget();
    long least = promised.get();
    return read.getAsLong() >= least && !Activity.holdsAnything();
  }

  private void update(LongConsumer tellCache) {
    Holds.forget();
    long version = row.incrementAndGet();
    tellCache.accept(version);
    promised.accumulateAndGet(version, Math::max);
  }

  @Operation
  public boolean load() {
    return isFresh(() -> tagged.computeIfAbsent(KEY, Lifetime.DEFAULT, key -> query()));
  }

  /** A deadline that might be past makes it store its result under a claim. */
  @Operation
  public boolean loadUnderClaim() {
    return isFresh(() -> tagged.computeIfAbsent(KEY, until(500), key -> query()));
  }

  /** A cached method, which shares no load and knows its tags only from its result. */
  @Operation
  public boolean method() {
    return isFresh(
        () -> {
          Call<Long> call = methods.begin(KEY, /* shared= */ false);
          Long hit = call.value();
          return hit != null ? hit : call.complete(query(), Lifetime.DEFAULT, List.of(TAG));
        });
  }

  @Operation
  public void remove() {
    update(version -> cache.remove(KEY));
  }

  @Operation
  public void clear() {
    update(version -> cache.clear());
  }

  @Operation
  public void invalidateTag() {
    update(version -> cache.invalidateTag(TAG));
  }

  @Operation
  public void invalidateMatching() {
    update(version -> cache.invalidateMatching("k*"));
  }

  /** Reads the row under the key's claim, so that two of these cannot cross. */
  @Operation
  public void process() {
    update(
        version ->
            tagged.invoke(
                KEY,
                (entry, unused) -> {
                  entry.setValue(row.get());
                  return null;
                }));
  }

  /** Not an operation, since it could store its version after another update's. */
  public void put() {
    update(version -> tagged.put(KEY, version));
  }

  /** Not an operation, since an overtaken load is one more than any order on one thread has. */
  public long queries() {
    return queries.get();
  }
}
