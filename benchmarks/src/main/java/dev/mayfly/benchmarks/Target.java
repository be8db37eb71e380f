package dev.mayfly.benchmarks;

import java.util.List;
import java.util.function.Predicate;

/** What Mayfly aims for on a throughput row. {@code docs/performance.md} states these rules. */
interface Target {
  /** Twice the fastest peer; or 90% of the map, where no exact cache could be twice as fast. */
  Target GENERAL =
      scores -> {
        Goal twice = timesFastestPeer(2).goal(scores);
        if (twice.isMet(scores) || scores.limit().isEmpty()) {
          return twice;
        }
        if (Double.isNaN(scores.of(Contender.MAP))) {
          // Only the bare map can tell which goal applies, so the verdict waits for it.
          return new Goal(0.9, Contender.MAP);
        }
        boolean outOfReach =
            scores.of(Contender.MAP) < 2 * scores.of(twice.rival())
                || (twice.rival() == Contender.CACHE2K && scores.row().cache2kSkipsTheClock());
        return outOfReach ? new Goal(0.9, scores.limit().orElseThrow()) : twice;
      };

  Goal goal(Scores scores);

  static Target timesFastestPeer(double factor) {
    return timesFastest(factor, Contender::isPeer);
  }

  static Target times(double factor, Contender... rivals) {
    return timesFastest(factor, List.of(rivals)::contains);
  }

  private static Target timesFastest(double factor, Predicate<Contender> rivals) {
    return scores -> new Goal(factor, scores.fastest(rivals).orElseThrow());
  }

  /** Mayfly is at least {@code factor} times as fast as the rival. */
  record Goal(double factor, Contender rival) {
    boolean isMet(Scores scores) {
      return scores.ratioTo(rival) >= factor;
    }
  }
}
