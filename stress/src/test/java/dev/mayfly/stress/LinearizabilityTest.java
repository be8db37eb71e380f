package dev.mayfly.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import dev.mayfly.stress.Reshaping.Colliding;
import dev.mayfly.stress.Reshaping.Growing;
import dev.mayfly.stress.Reshaping.Shrinking;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.junit.jupiter.api.Test;

/**
 * Lincheck's model checker switches threads at every shared read and write. The quick form tries
 * the races listed here and a random one for each subject, and the long form tries random ones on
 * three threads. Seeds are fixed, so a run does not depend on the machine.
 *
 * <p>In a race, {@code |} parts the threads, and what follows {@code ;} runs once they have ended.
 */
class LinearizabilityTest {
  /** Code that shares nothing that a result depends on, where a switch would only cost time. */
  private static final String[] UNINTERESTING = {
    "dev.mayfly.internal.cache.Arguments",
    "dev.mayfly.internal.cache.Backlog",
    "dev.mayfly.internal.cache.Events",
    "dev.mayfly.internal.cache.Lifetimes",
    "dev.mayfly.internal.cache.CacheContext",
    "dev.mayfly.internal.cache.Refreshes",
    "dev.mayfly.internal.cache.Statistics",
    "dev.mayfly.internal.copy.Copier",
    "dev.mayfly.internal.heap.Ghosts",
    "dev.mayfly.internal.heap.Shedder",
    "dev.mayfly.internal.heap.NodeState",
    "dev.mayfly.internal.heap.Usage",
    "dev.mayfly.internal.store.Activity",
    "dev.mayfly.internal.store.Hold",
    "dev.mayfly.internal.store.Holds",
    "dev.mayfly.internal.time.Expiry",
    "java.util.concurrent.atomic.LongAdder",
  };

  @Test
  void commandsAreAtomicWhileTheClockMovesAndTheSamplerRuns() {
    check(
        MovingClock.class,
        "tick, get | persist ; get",
        "tick, get, pttl | getAndSet 2 4 ; get",
        "tick, sweep | extendTo 4 ; pttl",
        "tick, sweep | increment 4 ; get",
        "tick, get | replace 1 2 ; get",
        "pttl | expireAt 4, tick",
        "tick, setIfAbsent 2 4 | setIfAbsent 3 4 ; get");
  }

  @Test
  void slidingReadsAreAtomicWithWritesAndClearing() {
    check(
        Session.class,
        "get | expire 1 ; pexpireTime",
        "get, pexpireTime | setIfPresent 2 1 ; pexpireTime",
        "increment | increment ; get",
        "increment | clear ; get",
        "replace 1 2 | replace 1 3 ; get",
        "replace 1 2 | increment ; get",
        "removeIf 1 | put 2 ; get");
  }

  @Test
  void missesShareOneLoadAndNoneOutlivesAnUpdate() {
    check(
        Loading.Missing.class,
        "load | load ; queries",
        "load | remove, load ; load",
        "load | put ; load",
        "load | clear ; load",
        "method | process ; load");
  }

  @Test
  void oneRefreshRunsAndNoneOutlivesAnUpdate() {
    check(
        Loading.Due.class,
        "load | load ; queries",
        "load | put ; load",
        "load | process ; load",
        "loadUnderClaim | remove ; load");
  }

  @Test
  void invalidationOvertakesTheLoadsOfItsTag() {
    checkListed(
        Loading.Missing.class,
        "load | invalidateTag, load ; load",
        "method | invalidateTag ; load",
        "loadUnderClaim | invalidateTag ; load");
  }

  @Test
  void signalReachesItsWaiterWhileOthersComeAndGo() {
    var options = options(WakeUps.class).iterations(0).invocationsPerIteration(3000);
    // Otherwise each call of a ConcurrentHashMap is one step.
    options.setStdLibAnalysisEnabled$lincheck(true);
    options
        .addCustomScenario(
            scenario(WakeUps.class, "listen 2 | fire 2, fire 1 ; firstIsAwake", null))
        .check(WakeUps.class);
  }

  @Test
  void racingWritersLeaveAFullCacheAtItsBound() {
    check(
        Bounded.class,
        "put 2 | put 3 ; count",
        "increment 1 | put 2 ; count",
        "increment 2, increment 2 | increment 3 ; count",
        "clear, put 2 | increment 3 ; count");
  }

  @Test
  void keysStayInSightWhileTheTableGrows() {
    Growing table = new Growing();
    int before = table.stores.buckets();
    table.putIfAbsent(4);
    assertThat(table.stores.buckets()).isGreaterThan(before);

    check(
        Growing.class,
        "get 1, get 2, get 3 | putIfAbsent 4",
        "increment 4 | increment 4 ; get 4",
        "tickAndSweep | increment 5");
  }

  @Test
  void keysStayInSightWhileTheTableShrinks() {
    Shrinking table = new Shrinking();
    int before = table.stores.buckets();
    table.getAndRemove(1);
    assertThat(table.stores.buckets()).isLessThan(before);

    check(
        Shrinking.class,
        "get 2, putIfAbsent 3 | getAndRemove 1 ; get 3",
        "tickAndSweep | increment 3 ; get 3");
  }

  @Test
  void keysWithOneHashCodeStayDistinct() {
    Colliding table = new Colliding();
    assertThat(table.stores.isCrowded(table.key(1))).isFalse();
    table.putIfAbsent(1);
    assertThat(table.stores.isCrowded(table.key(1))).isTrue();

    check(
        Colliding.class,
        "putIfAbsent 1 | getAndRemove 4, putIfAbsent 1",
        "putIfAbsent 1, getAndRemove 1 | putIfAbsent 2 ; get 2");
  }

  private static void check(Class<? extends Subject> subject, String... races) {
    checkListed(subject, races);
    options(subject)
        .iterations(Effort.either(1, 2))
        .threads(Effort.either(2, 3))
        .actorsBefore(1)
        .actorsPerThread(2)
        .actorsAfter(2)
        .check(subject);
  }

  private static void checkListed(Class<? extends Subject> subject, String... races) {
    if (Effort.CHOSEN == Effort.QUICK) {
      var options = options(subject).iterations(0).minimizeFailedScenario(false);
      for (String race : races) {
        options.addCustomScenario(
            scenario(subject, race, call(subject, "samplerReclaimsAllButTheEternal")));
      }
      options.check(subject);
    }
  }

  private static ModelCheckingOptions options(Class<?> subject) {
    return new ModelCheckingOptions()
        // Each interleaving of a load takes about twice as long.
        .invocationsPerIteration(Loading.class.isAssignableFrom(subject) ? 300 : 600)
        .loopBound(1000)
        // Its recursion would count as a livelock.
        .addGuarantee(
            forClasses("dev.mayfly.internal.cache.Claims").methods("reserveStack").ignore())
        // Lincheck 3.7 throws once it has watched a copy being made of an IdentityHashMap's keys.
        .addGuarantee(forClasses("java.util.List").methods("copyOf").ignore())
        .addGuarantee(forClasses(UNINTERESTING).allMethods().ignore());
  }

  private static ExecutionScenario scenario(Class<?> subject, String race, Actor validation) {
    String[] phases = race.split(" ; ", -1);
    return new ExecutionScenario(
        List.of(),
        Arrays.stream(phases[0].split(" \\| ")).map(thread -> calls(subject, thread)).toList(),
        phases.length > 1 ? calls(subject, phases[1]) : List.of(),
        validation);
  }

  private static List<Actor> calls(Class<?> subject, String calls) {
    return Arrays.stream(calls.split(", ")).map(call -> call(subject, call)).toList();
  }

  private static Actor call(Class<?> subject, String call) {
    String[] words = call.split(" ", -1);
    Method method =
        Arrays.stream(subject.getMethods())
            .filter(candidate -> candidate.getName().equals(words[0]))
            .findAny()
            .orElseThrow();
    Class<?>[] types = method.getParameterTypes();
    return new Actor(
        method,
        IntStream.range(0, types.length).mapToObj(i -> number(types[i], words[i + 1])).toList());
  }

  private static Object number(Class<?> type, String digits) {
    if (type == long.class) {
      return Long.valueOf(digits);
    }
    return Integer.valueOf(digits);
  }
}
