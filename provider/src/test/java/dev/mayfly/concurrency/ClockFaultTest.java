package dev.mayfly.concurrency;

import static dev.mayfly.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import java.time.InstantSource;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A clock that steps, and a process that freezes. To the cache a freeze is a step that no thread
 * saw, so those tests run without a sampler.
 */
@Tag(Rig.HEAP)
class ClockFaultTest extends Rig {

  /** Every way to learn whether a key is present. */
  enum Look {
    GET,
    GET_ALL,
    CONTAINS_KEY,
    ITERATOR,
    PTTL,
    PEXPIRE_TIME,
    GET_AND_EXPIRE,
    EXPIRE,
    PERSIST,
    GET_AND_PUT,
    PUT_IF_ABSENT,
    REPLACE,
    REMOVE,
    COMPUTE_IF_ABSENT,
    INCREMENT,
    INVOKE;

    boolean finds(MayflyCache<String, Long> cache) {
      return switch (this) {
        case GET -> cache.get(KEY) != null;
        case GET_ALL -> !cache.getAll(Set.of(KEY)).isEmpty();
        case CONTAINS_KEY -> cache.containsKey(KEY);
        case ITERATOR -> cache.iterator().hasNext();
        case PTTL -> cache.pttl(KEY) != MayflyCache.NO_KEY;
        case PEXPIRE_TIME -> cache.pexpireTime(KEY) != MayflyCache.NO_KEY;
        case GET_AND_EXPIRE -> cache.getAndExpire(KEY, Lifetime.FOREVER) != null;
        case EXPIRE -> cache.expire(KEY, HOUR);
        case PERSIST -> cache.persist(KEY);
        case GET_AND_PUT -> cache.getAndPut(KEY, 2L) != null;
        case PUT_IF_ABSENT -> !cache.putIfAbsent(KEY, 2L);
        case REPLACE -> cache.replace(KEY, 2L);
        case REMOVE -> cache.remove(KEY);
        case COMPUTE_IF_ABSENT -> cache.computeIfAbsent(KEY, Lifetime.DEFAULT, key -> null) != null;
        case INCREMENT -> cache.increment(KEY, 0, Lifetime.DEFAULT) != 0;
        case INVOKE -> cache.invoke(KEY, (entry, unused) -> entry.exists());
      };
    }
  }

  private MayflyCache<String, Long> unsampled(MayflyConfiguration<String, Long> configuration) {
    settings.put("mayfly.hz", "0");
    var cache = open(configuration);
    cache.put(KEY, 1L);
    return cache;
  }

  @ParameterizedTest
  @EnumSource
  void firstCallAfterAFreezeShowsNoDeadEntry(Look look) {
    var cache = unsampled(PLAIN.withExpireAfterAccess(HOUR));

    clock.advance(HOUR);

    assertThat(look.finds(cache)).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void callThatFindsAHeldEntryDeadSeesTheHoldersRenewal(Look look) {
    var cache = unsampled(PLAIN.withExpireAfterWrite(HOUR));
    Gate gate = gate();
    hold(cache, KEY, gate);
    clock.advance(HOUR);

    Task looking = Task.start(() -> assertThat(look.finds(cache)).isTrue()).waiting();

    gate.open();
    looking.join();
  }

  @ParameterizedTest
  @EnumSource
  void callThatFindsAHeldEntryDeadMissesIfTheHolderDoesNotRenewIt(Look look) {
    var cache = unsampled(PLAIN.withExpireAfterCreate(HOUR));
    Gate gate = gate();
    hold(cache, KEY, gate);
    clock.advance(HOUR);

    Task looking = Task.start(() -> assertThat(look.finds(cache)).isFalse()).waiting();

    gate.open();
    looking.join();
  }

  @Test
  void writerThatWaitedAcrossTheDeadlineReadsTheClockAgain() {
    var cache = unsampled(PLAIN.withExpireAfterCreate(HOUR));
    Gate gate = gate();
    hold(cache, KEY, gate);
    Task waiter = Task.start(() -> assertThat(cache.getAndPut(KEY, 2L)).isNull()).waiting();

    clock.advance(HOUR);
    gate.open();

    waiter.join();
    assertThat(cache.pttl(KEY)).isEqualTo(HOUR.toMillis());
  }

  @Test
  void entryThatDiesWhileThePolicyIsAskedIsNotReturned() {
    var policy = new HookedPolicy();
    var cache = unsampled(PLAIN.withExpiryPolicy(() -> policy));
    policy.onAsk = () -> clock.advance(HOUR);

    assertThat(cache.get(KEY)).isNull();
  }

  @ParameterizedTest
  @EnumSource(
      mode = EXCLUDE,
      names = {"GET_AND_EXPIRE", "COMPUTE_IF_ABSENT", "INCREMENT"})
  void lifetimeOfASlowLoadStartsWhenItEnds(Load load) {
    var cache = open(readThrough().withExpireAfterWrite(TTL));
    backend.onLoad = key -> clock.advance(HOUR);

    load.call(cache, KEY);

    assertThat(cache.pttl(KEY)).isEqualTo(TTL.toMillis());
  }

  @ParameterizedTest
  @EnumSource
  void entrySeenDeadStaysDeadWhenTheClockStepsBack(Look look) {
    var cache = unsampled(PLAIN.withExpireAfterWrite(HOUR));
    clock.advance(HOUR);
    assertThat(cache.containsKey(KEY)).isFalse();

    clock.advance(HOUR.negated());

    assertThat(look.finds(cache)).isFalse();
  }

  @Test
  void samplerNoticesAStepForward() {
    var cache = open(PLAIN.withExpireAfterWrite(HOUR));
    cache.put(KEY, 1L);
    cache.set(NEIGHBOUR, 1L, Lifetime.of(TTL));
    clock.advance(TTL);
    eventually("the sampler has nothing due for an hour", () -> cache.size() == 1);

    clock.advance(HOUR);

    eventually("the entry is reclaimed", () -> cache.size() == 0);
  }

  @Test
  void stepBackKeepsDeadlinesAndDoesNotStallTheSampler() {
    var cache = open(PLAIN.withExpireAfterWrite(TTL));
    cache.put(KEY, 1L);
    long deadline = cache.pexpireTime(KEY);

    clock.advance(HOUR.negated());
    cache.put(NEIGHBOUR, 1L);
    clock.advance(TTL);

    eventually("the newer entry is reclaimed", () -> cache.size() == 1);
    assertThat(cache.pexpireTime(KEY)).isEqualTo(deadline);
  }

  @Test
  void samplerOutlivesAnError() {
    var failed = new AtomicBoolean();
    InstantSource flaky =
        () -> {
          if (Thread.currentThread().getName().contains("sampler") && !failed.getAndSet(true)) {
            Fault.ERROR.raise();
          }
          return clock.instant();
        };
    settings.put("mayfly.time-source", flaky);
    var cache = open(PLAIN.withExpireAfterWrite(TTL));
    cache.put(KEY, 1L);

    clock.advance(TTL);

    eventually("the entry is reclaimed", () -> cache.size() == 0);
    assertThat(failed).isTrue();
  }
}
