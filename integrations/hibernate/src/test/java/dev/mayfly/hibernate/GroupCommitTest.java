package dev.mayfly.hibernate;

import static dev.mayfly.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

final class GroupCommitTest {
  private final CompletableFuture<Integer> firstWrite = new CompletableFuture<>();
  private final List<List<String>> written = new CopyOnWriteArrayList<>();
  private final GroupCommit<String, Integer> groups =
      new GroupCommit<>(
          (key, changes) -> {
            written.add(List.copyOf(changes));
            return written.size() == 1 ? firstWrite.join() : written.size();
          });

  @Test
  void changesThatArriveDuringAWriteShareTheNextOne() {
    var first = writeAndWait("a");
    var second = writeAndWait("b");
    var third = writeAndWait("c");

    firstWrite.complete(1);

    assertThat(List.of(first.join(), second.join(), third.join())).containsExactly(1, 2, 2);
    assertThat(written).containsExactly(List.of("a"), List.of("b", "c"));
  }

  @Test
  void writeWaitsForNoOtherKeyAndOutlivesTheFailureBeforeIt() {
    var first = writeAndWait("a");
    var second = writeAndWait("b");
    assertThat(groups.write("other table", "c")).isEqualTo(2);

    firstWrite.completeExceptionally(new IllegalStateException());

    assertThat(second.join()).isEqualTo(3);
    eventually("the failure", first::isCompletedExceptionally);
  }

  private CompletableFuture<Integer> writeAndWait(String change) {
    return CompletableFuture.supplyAsync(
        () -> groups.write("table", change),
        task -> {
          Thread thread = new Thread(task);
          thread.start();
          eventually("a wait", () -> thread.getState() == Thread.State.WAITING);
        });
  }
}
