package dev.mayfly.spring;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** The current thread's transaction. An application without {@code spring-tx} never has one. */
final class Transactions {
  private static final boolean PRESENT =
      ClassUtils.isPresent(
          "org.springframework.transaction.PlatformTransactionManager",
          Transactions.class.getClassLoader());

  private Transactions() {}

  static boolean isActive() {
    return PRESENT
        && TransactionSynchronizationManager.isActualTransactionActive()
        && TransactionSynchronizationManager.isSynchronizationActive();
  }

  /** In a transaction, waits for a step, so that the next one runs on the transaction's thread. */
  static void awaitIfActive(CompletableFuture<?> step) {
    if (!step.isDone() && isActive()) {
      step.handle((result, failure) -> result).join();
    }
  }

  /** Whether a transaction-aware cache would hold a write back. */
  static boolean defersWrites() {
    return PRESENT && TransactionSynchronizationManager.isSynchronizationActive();
  }

  static @Nullable TransactionLedger ledger() {
    return isActive() ? TransactionLedger.current() : null;
  }

  /** If the bean is a transaction manager, has each of its transactions note when it begins. */
  static void watch(Object bean) {
    if (PRESENT) {
      TransactionLedger.watch(bean);
    }
  }

  /** Runs one task after a commit, in turn with deferred writes, and another at any end. */
  static void atEnd(Runnable onCommit, Runnable always) {
    Tasks.register(onCommit, always);
  }

  private record Tasks(Runnable onCommit, Runnable always) implements TransactionSynchronization {
    static void register(Runnable onCommit, Runnable always) {
      TransactionSynchronizationManager.registerSynchronization(new Tasks(onCommit, always));
    }

    @Override
    public void afterCommit() {
      onCommit.run();
    }

    @Override
    public void afterCompletion(int status) {
      always.run();
    }
  }
}
