package dev.mayfly.hibernate;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes the changes that wait for one key together. Every transaction that writes to a table
 * changes its timestamp, and one at a time they would be limited by Redis's latency however many
 * threads there are.
 *
 * <p>A group closes before its write begins, so that write is later than each member's call.
 *
 * @param <C> a change
 * @param <R> the result of a write, which all its members share
 */
final class GroupCommit<C, R> {
  private final BiFunction<Object, List<C>, @Nullable R> writer;
  private final Map<Object, Group> latest = new ConcurrentHashMap<>();

  GroupCommit(BiFunction<Object, List<C>, @Nullable R> writer) {
    this.writer = writer;
  }

  @Nullable R write(Object key, C change) {
    Group own = new Group(change);
    Group group =
        latest.merge(key, own, (last, unused) -> last.join(change) ? last : own.behind(last));
    if (group != own) {
      return group.result.join();
    }
    try {
      own.awaitTurn();
      R result = writer.apply(key, own.close());
      own.result.complete(result);
      return result;
    } catch (RuntimeException | Error e) {
      own.result.completeExceptionally(e);
      throw e;
    } finally {
      latest.remove(key, own);
    }
  }

  private final class Group {
    final CompletableFuture<@Nullable R> result = new CompletableFuture<>();

    /** Only the group's first member touches this. */
    private @Nullable CompletableFuture<?> previous;

    @GuardedBy("this")
    private final List<C> changes = new ArrayList<>();

    @GuardedBy("this")
    private boolean closed;

    Group(C first) {
      changes.add(first);
    }

    Group behind(Group last) {
      previous = last.result.exceptionally(itsOwnMembersFailure -> null);
      return this;
    }

    void awaitTurn() {
      if (previous != null) {
        previous.join();
      }
    }

    synchronized boolean join(C change) {
      return !closed && changes.add(change);
    }

    synchronized List<C> close() {
      closed = true;
      return changes;
    }
  }
}
