package dev.mayfly.concurrency;

import static dev.mayfly.Lifetime.DEFAULT;
import static dev.mayfly.testing.Eventually.afterCollection;
import static dev.mayfly.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyConfiguration.RefreshBy;
import dev.mayfly.internal.cache.Call;
import dev.mayfly.internal.cache.MethodCache;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import javax.cache.integration.CacheWriterException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The view behind annotations, whose load is split around a method's call. */
class MethodCacheTest extends Rig {
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final List<String> NO_TAGS = List.of();

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void resultIsStoredUnlessAnEvictionHasOvertakenIt(boolean shared) {
    var methods = MethodCache.of(open(PLAIN));

    Call<Long> overtaken = methods.begin(KEY, shared);
    methods.evict(KEY);
    assertThat(overtaken.complete(1L, DEFAULT, NO_TAGS)).isEqualTo(1);

    Call<Long> next = methods.beginAsync(KEY, shared).join();
    assertThat(next.value()).isNull();
    next.completeAsync(2L, DEFAULT, NO_TAGS).join();
    assertThat(methods.begin(KEY, shared).value()).isEqualTo(2);
  }

  @Test
  void callsThatShareNoLoadRunAtOnceAndTheFirstResultStays() {
    var methods = MethodCache.of(open(PLAIN));
    Call<Long> first = methods.begin(KEY, false);
    Call<Long> second = methods.begin(KEY, false);

    assertThat(second.complete(2L, DEFAULT, NO_TAGS)).isEqualTo(2);
    assertThat(first.complete(1L, DEFAULT, NO_TAGS)).isEqualTo(1);

    assertThat(methods.get(KEY)).isEqualTo(2);
  }

  @Test
  void sharedCallInsideAnUnsharedOneDoesNotWaitForIt() {
    var methods = MethodCache.of(open(PLAIN));
    Call<Long> outer = methods.begin(KEY, false);

    methods.begin(KEY, true).complete(1L, DEFAULT, NO_TAGS);
    outer.complete(2L, DEFAULT, NO_TAGS);

    assertThat(methods.get(KEY)).isEqualTo(1);
  }

  @Test
  void tagThatIsKnownOnlyFromTheResultStillOvertakesIt() {
    var methods = MethodCache.of(open(PLAIN));
    Call<Long> call = methods.begin(KEY, false);

    methods.invalidateTag("t");
    call.complete(1L, DEFAULT, List.of("t"));

    assertThat(methods.get(KEY)).isNull();
  }

  @Test
  @Tag(HEAP)
  void callsThatStoreNothingLeaveNothingBehind() {
    var methods = MethodCache.of(open(MayflyConfiguration.of(Object.class, Long.class)));
    List<Consumer<Call<Long>>> ends =
        List.of(call -> call.discard(1L), call -> call.fail(new IllegalStateException()));

    for (Consumer<Call<Long>> end : ends) {
      var key = new WeakReference<>(endCallOnNewKey(methods, end));
      afterCollection("the key is collected", () -> key.get() == null);
    }
  }

  private static Object endCallOnNewKey(
      MethodCache<Object, Long> methods, Consumer<Call<Long>> end) {
    Object key = "k".repeat(2);
    end.accept(methods.begin(key, false));
    return key;
  }

  @Test
  @Tag(HEAP)
  void fullCacheFailsNoMethodAndKeepsNoOlderValue() {
    var cache = open(PLAIN.withMaxWeight(10, (key, value) -> value.intValue()).withEviction(false));
    var methods = MethodCache.of(cache);
    cache.put(KEY, 1L);

    methods.put(KEY, 11L, DEFAULT, NO_TAGS);
    assertThat(methods.begin(NEIGHBOUR, true).complete(11L, DEFAULT, NO_TAGS)).isEqualTo(11);

    assertThat(cache.size()).isZero();
    assertThat(cache.statistics().bypassedCalls()).isEqualTo(2);
  }

  @Test
  void failingWriterStillReachesTheCaller() {
    var methods = MethodCache.of(open(writeThrough()));
    backend.onWrite =
        key -> {
          throw new IllegalStateException();
        };

    assertThatThrownBy(() -> methods.put(KEY, 1L, DEFAULT, NO_TAGS))
        .isInstanceOf(CacheWriterException.class);
    assertThatThrownBy(() -> methods.begin(KEY, true).complete(1L, DEFAULT, NO_TAGS))
        .isInstanceOf(CacheWriterException.class);
  }

  @Test
  void oneCallRefreshesAndGetsTheOldValueIfItsMethodFails() {
    var methods = MethodCache.of(open(PLAIN.withRefreshAfterWrite(MINUTE)));
    methods.put(KEY, 1L, DEFAULT, NO_TAGS);
    clock.advance(MINUTE);

    Call<Long> refresh = methods.begin(KEY, false);
    assertThat(refresh.value()).isNull();
    assertThat(methods.begin(KEY, false).value()).isEqualTo(1);
    assertThat(refresh.fail(new IllegalStateException())).isEqualTo(1);

    clock.advance(MINUTE);
    methods.begin(KEY, false).complete(2L, DEFAULT, NO_TAGS);
    assertThat(methods.get(KEY)).isEqualTo(2);
  }

  @Test
  void backgroundRefreshRunsTheMethodOnAWorker() {
    var methods =
        MethodCache.of(
            open(PLAIN.withRefreshAfterWrite(MINUTE).withRefreshBy(RefreshBy.BACKGROUND)));
    methods.put(KEY, 1L, DEFAULT, NO_TAGS);
    clock.advance(MINUTE);
    Gate gate = gate();

    Call<Long> hit = methods.begin(KEY, false);
    hit.refreshInBackground(
        call -> {
          gate.pass();
          call.complete(2L, DEFAULT, NO_TAGS);
        });

    assertThat(hit.value()).isEqualTo(1);
    gate.open();
    eventually("the entry is refreshed", () -> methods.get(KEY) == 2);
  }
}
