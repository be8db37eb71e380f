package dev.mayfly.redis;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.FormatMethod;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Checks a history of calls against docs/outages.md and the faults in docs/redis.md, a round at a
 * time. Between rounds the server answers and has heard of every invalidation.
 */
final class ChaosModel {
  enum Kind {
    /** Its value is the version that the cache gave, or -1 for a miss. */
    READ,
    /** Its value is the row's new version, which it then put, or invalidated the row for. */
    UPDATE,
    /** Its value is the counter's new one. */
    INCREMENT
  }

  enum Status {
    SERVED,
    /** Served by an instance with a near cache, which may lag behind the others' writes. */
    NEAR,
    /** The instance went without the server meanwhile, perhaps in another call. */
    BYPASSED,
    NOT_WRITTEN,
    UNKNOWN
  }

  record Operation(
      int process, Kind kind, int row, long value, Status status, long start, long end) {
    String toLine() {
      return "%d %s %d %d %s %d %d".formatted(process, kind, row, value, status, start, end);
    }

    static Operation parse(String line) {
      assertThat(line).as("what an instance reported").matches("\\d [A-Z]+ .*");
      String[] words = line.split(" ", -1);
      return new Operation(
          Integer.parseInt(words[0]),
          Kind.valueOf(words[1]),
          Integer.parseInt(words[2]),
          Long.parseLong(words[3]),
          Status.valueOf(words[4]),
          Long.parseLong(words[5]),
          Long.parseLong(words[6]));
    }
  }

  // What earlier rounds have settled.
  private final long[] oldestVersions = new long[ChaosDatabase.ROWS];
  private long leastCount;
  private long mostCount;

  /**
   * Checks a round's calls.
   *
   * @param undoneBefore a failover may have undone the round's writes that began before this time
   */
  void check(List<Operation> history, long undoneBefore) {
    Predicate<Operation> lasts = write -> write.start >= undoneBefore;
    Map<Integer, List<Operation>> updates =
        only(Kind.UPDATE, history).stream().filter(lasts).collect(groupingBy(Operation::row));
    for (Operation read : only(Kind.READ, history)) {
      checkRead(read, updates.getOrDefault(read.row, List.of()));
    }
    updates.forEach((row, own) -> oldestVersions[row] = own.get(own.size() - 1).value);
    checkIncrements(only(Kind.INCREMENT, history), lasts);
  }

  private static List<Operation> only(Kind kind, List<Operation> history) {
    return history.stream().filter(operation -> operation.kind == kind).toList();
  }

  private void checkRead(Operation read, List<Operation> updates) {
    if (read.value < 0) {
      return;
    }
    if (read.status != Status.NEAR) {
      checkSettled(read);
    }
    for (Operation update : updates) {
      boolean bothServed = update.status == Status.SERVED && read.status == Status.SERVED;
      if (update.end < read.start && (update.process == read.process || bothServed)) {
        require(read.value >= update.value, "%s gave what %s had invalidated", read, update);
      }
    }
  }

  /** Checks a read against the rounds that have ended. */
  void checkSettled(Operation read) {
    long oldest = oldestVersions[read.row];
    require(read.value >= oldest, "%s is older than version %d of an earlier round", read, oldest);
  }

  private void checkIncrements(List<Operation> increments, Predicate<Operation> lasts) {
    List<Operation> possible =
        increments.stream().filter(it -> it.status != Status.NOT_WRITTEN).toList();
    List<Operation> certain =
        possible.stream().filter(it -> it.status == Status.SERVED).filter(lasts).toList();
    Set<Long> sums = new HashSet<>();
    for (Operation served : certain) {
      long before = certain.stream().filter(it -> it.end < served.start).count();
      long begun = possible.stream().filter(it -> it.start < served.end).count();
      require(sums.add(served.value), "%s repeats a sum", served);
      require(served.value > leastCount + before, "%s lacks an earlier increment", served);
      require(served.value <= mostCount + begun, "%s has one that failed, or one twice", served);
    }
    leastCount = sums.stream().reduce(leastCount, Math::max);
    mostCount += possible.size();
  }

  @FormatMethod
  private static void require(boolean promise, String complaint, Object... details) {
    if (!promise) {
      throw new AssertionError(complaint.formatted(details));
    }
  }
}
