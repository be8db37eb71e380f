package dev.mayfly.spring;

import dev.mayfly.internal.store.Throwables;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/*
 * What one transaction has done to the caches, and so must put right when it ends.
 *
 * Its writes take effect at once, so that it sees its own results. A rollback removes what it
 * stored. A commit repeats its removals, since until then other threads could load the old rows;
 * that also overtakes the loads that are still running. CachedMethodContract holds it to this.
 */
final class TransactionLedger implements TransactionSynchronization {
  private static final Log LOG = LogFactory.getLog(TransactionLedger.class);
  private static final Object RESOURCE_KEY = TransactionLedger.class;

  private final long epoch = RecentWrites.newEpoch();
  private final Set<StaleEntries> stored = new HashSet<>();
  private final Set<StaleEntries> removed = new HashSet<>();

  /** Results that may come from rows as they were before someone else's write. */
  private final Set<StaleEntries> doubtful = new HashSet<>();

  /** A JTA transaction may end on another thread, and so stay bound to its own. */
  private volatile boolean ended;

  private TransactionLedger() {}

  /** Returns the ledger of the thread's transaction, which must be active. */
  static TransactionLedger current() {
    if (TransactionSynchronizationManager.getResource(RESOURCE_KEY)
            instanceof TransactionLedger bound
        && !bound.ended) {
      return bound;
    }
    TransactionLedger ledger = new TransactionLedger();
    ledger.resume();
    TransactionSynchronizationManager.registerSynchronization(ledger);
    return ledger;
  }

  static void watch(Object bean) {
    if (bean instanceof AbstractPlatformTransactionManager manager) {
      manager.addListener(
          new TransactionExecutionListener() {
            @Override
            public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
              Transactions.ledger();
            }
          });
    }
  }

  void stored(CachedResults cache, Object key) {
    stored.add(new StaleEntries.OfKey(cache, cache.methods.copyKey(key)));
  }

  void loaded(CachedResults cache, Object key, List<String> tags) {
    RecentWrites writes = cache.recentWrites;
    boolean sound =
        !writes.mayInclude(key, epoch)
            && tags.stream().noneMatch(tag -> writes.mayInclude(tag, epoch));
    StaleEntries removal = new StaleEntries.OfKey(cache, cache.methods.copyKey(key));
    stored.add(removal);
    if (!sound) {
      doubtful.add(removal);
    }
  }

  void removed(StaleEntries removal) {
    removed.add(removal);
  }

  /** First, so that the application's own callbacks find the caches in order. */
  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  public void suspend() {
    TransactionSynchronizationManager.unbindResourceIfPossible(RESOURCE_KEY);
  }

  @Override
  public void resume() {
    suspend();
    TransactionSynchronizationManager.bindResource(RESOURCE_KEY, this);
  }

  @Override
  public void savepointRollback(Object savepoint) {
    run(stored);
  }

  @Override
  public void afterCommit() {
    removed.forEach(StaleEntries::announce);
    run(removed);
    run(doubtful);
  }

  @Override
  public void afterCompletion(int status) {
    ended = true;
    if (TransactionSynchronizationManager.getResource(RESOURCE_KEY) == this) {
      suspend();
    }
    if (status == STATUS_UNKNOWN) {
      afterCommit();
    }
    if (status != STATUS_COMMITTED) {
      run(stored);
    }
  }

  /** Takes a copy, since a listener may use a cache, and goes on after a failure. */
  private static void run(Set<StaleEntries> removals) {
    Throwable failure = Throwables.firstOf(List.copyOf(removals), StaleEntries::drop);
    if (failure != null) {
      LOG.warn("A transaction has ended, but a cache may still hold its old data.", failure);
    }
  }
}
