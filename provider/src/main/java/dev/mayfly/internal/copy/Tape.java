package dev.mayfly.internal.copy;

import static java.util.Objects.requireNonNull;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plays the steps that rebuild a value. An instance is one playing, and hands steps their parts.
 */
final class Tape {
  /*
   * A tape is one array, which never changes once the Recorder has written it:
   *
   *   number of steps, then for each: Step, number of parts, parts...
   *
   * A part is a shared object, or a Result that names what an earlier step built. An order with two
   * lines is "Line(sku, 2), Line(sku, 1), ArrayList(#0, #1), Order(id, #2)". So playing needs no
   * recursion, no identity map and no look-up by class, and reads one block of memory.
   */

  /** Builds one object, and takes every one of its parts from the tape to do so. */
  interface Step {
    @Nullable Object build(Tape tape) throws Throwable;
  }

  /** Stands for the object that an earlier step built. */
  record Result(int step) {
    private static final Result[] COMMON =
        IntStream.range(0, 256).mapToObj(Result::new).toArray(Result[]::new);

    static Result of(int step) {
      return step < COMMON.length ? COMMON[step] : new Result(step);
    }
  }

  private final @Nullable Object[] cells;
  private final @Nullable Object[] results;
  private int position = 1;
  private int endOfStep;

  private Tape(Object[] cells) {
    this.cells = cells;
    results = new Object[(Integer) cells[0]];
  }

  /** Returns what the last step builds. */
  static Object play(Object[] cells) throws Throwable {
    var tape = new Tape(cells);
    Object result = null;
    for (int i = 0; i < tape.results.length; i++) {
      int start = tape.position;
      tape.position = start + 2;
      tape.endOfStep = start + 2 + (Integer) cells[start + 1];
      result = ((Step) cells[start]).build(tape);
      tape.results[i] = result;
    }
    return requireNonNull(result, "readResolve returned null");
  }

  /** Returns how many parts the current step has yet to take. */
  int remaining() {
    return endOfStep - position;
  }

  @Nullable Object next() {
    Object cell = cells[position++];
    return cell instanceof Result result ? results[result.step()] : cell;
  }

  /** Takes a part that is never null. */
  <T> T next(Class<T> type) {
    return type.cast(requireNonNull(next()));
  }

  /** Takes all the remaining parts. */
  @Nullable Object[] rest() {
    return into(new Object[remaining()]);
  }

  /** Takes as many parts as {@code array} holds. */
  @Nullable Object[] into(@Nullable Object[] array) {
    for (int i = 0; i < array.length; i++) {
      array[i] = next();
    }
    return array;
  }
}
