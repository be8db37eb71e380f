package dev.mayfly.contract;

import dev.mayfly.MayflyCache;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** One call and its lines of the table. {@link Operations} explains the columns. */
record Operation(String name, Call call, Map<String, Outcome> outcomes) {
  interface Call {
    Object on(MayflyCache<String, Long> cache) throws Exception;
  }

  /** One line of the table. The value and deadline are null if no entry is left. */
  record Outcome(
      String result,
      Long value,
      String deadline,
      List<String> sourceCalls,
      List<String> events,
      List<String> counts) {

    static Outcome parse(String[] cells) {
      String[] entry = cells[2].split(" ", -1);
      boolean exists = entry.length == 2;
      return new Outcome(
          cells[1],
          exists ? Long.valueOf(entry[0]) : null,
          exists ? entry[1] : null,
          list(cells[3]),
          list(cells[4]),
          list(cells[5]));
    }

    private static List<String> list(String cell) {
      return cell.isEmpty() ? List.of() : List.of(cell.split(", "));
    }
  }

  static Operation of(String name, Call call, String lines) {
    return new Operation(
        name,
        call,
        lines
            .lines()
            .map(line -> line.split(" *\\| *", -1))
            .collect(Collectors.toMap(cells -> cells[0], Outcome::parse)));
  }

  /** Makes the call. The failure of the table's own throwing code counts as a result. */
  String resultOn(MayflyCache<String, Long> cache) throws Exception {
    try {
      return String.valueOf(call.on(cache));
    } catch (RuntimeException e) {
      if (e instanceof ArithmeticException || e.getCause() instanceof ArithmeticException) {
        return e.getClass().getSimpleName();
      }
      throw e;
    }
  }

  /** Returns the first of these lines that the operation has. */
  Outcome outcome(String... labels) {
    return Arrays.stream(labels)
        .map(outcomes::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow();
  }
}
