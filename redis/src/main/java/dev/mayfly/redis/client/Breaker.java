package dev.mayfly.redis.client;

import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/**
 * A circuit breaker's state: while it is open, calls fail at once with the fault that opened it.
 * Any thread reads it, and the I/O thread changes it.
 */
final class Breaker {
  private static final System.Logger LOG = System.getLogger("dev.mayfly");

  final Object server;
  private final Runnable onClose;
  private volatile @Nullable Fault fault;

  Breaker(Object server, Runnable onClose) {
    this.server = server;
    this.onClose = onClose;
  }

  /** Returns why it is open, or null if it is not. */
  @Nullable Fault fault() {
    return fault;
  }

  boolean isOpen() {
    return fault != null;
  }

  void open(Fault reason) {
    if (!isOpen()) {
      fault = reason;
      LOG.log(
          Level.WARNING,
          "The server at %s is unavailable: %s. Calls will not wait for it until it answers again."
              .formatted(server, reason.detail()));
    }
  }

  /** Closes it, with news that follows the server's name in the log. */
  void close(String news) {
    if (isOpen()) {
      fault = null;
      LOG.log(Level.INFO, "The server at %s %s.".formatted(server, news));
      onClose.run();
    }
  }
}
