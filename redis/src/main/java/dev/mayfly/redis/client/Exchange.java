package dev.mayfly.redis.client;

import dev.mayfly.redis.client.Address.Mode;
import org.jspecify.annotations.Nullable;

/**
 * One request on its way, through redirections and retries. Confined to the I/O thread.
 *
 * <p>A write is sent again only after a server has said that it did not run. FaultTest and
 * ClusterTest hold it to that.
 */
final class Exchange {
  Request request;
  private final Batch<?> batch;
  private final Dispatcher dispatcher;

  private @Nullable Primary primary;
  private @Nullable Endpoint redirection;
  private @Nullable Fault lastFault;
  private @Nullable Backoff backoff;
  private @Nullable Object reply;
  private long aimedNanos;
  private boolean asking;
  private boolean needsSource;
  private boolean mayHaveRun;
  private boolean settled;

  Exchange(Request request, Batch<?> batch, Dispatcher dispatcher) {
    this.request = request;
    this.batch = batch;
    this.dispatcher = dispatcher;
  }

  /** Hands the request to the server that should have it now. */
  void route() {
    if (!isWanted()) {
      return;
    }
    Routes routes = dispatcher.topology.routes();
    if (routes != null) {
      aimAt(dispatcher.primary(redirection == null ? request.target(routes) : redirection));
    }
    Fault outage = (primary == null ? dispatcher.discovery : primary.breaker).fault();
    if (outage != null) {
      giveUp(outage);
    } else if (primary == null) {
      fail(dispatcher.topology.lastFault());
    } else {
      primary.send(this);
    }
  }

  private void aimAt(Primary target) {
    if (primary != target) {
      primary = target;
      aimedNanos = System.nanoTime();
    }
  }

  /** Like {@link #route}, but forgets where a server has sent it. */
  void reroute() {
    redirection = null;
    asking = false;
    route();
  }

  void sent() {
    mayHaveRun = true;
    lastFault = null;
  }

  void receive(@Nullable Object answer) {
    if (isWanted()) {
      reply = answer;
      settled = true;
      batch.settled();
    }
  }

  void fail(Fault fault) {
    if (!isWanted()) {
      return;
    }
    lastFault = fault;
    mayHaveRun &= fault.mayHaveRun();
    if (fault.isDown() || fault.isRedirection()) {
      dispatcher.topology.suspect();
    }
    if (!fault.mayPass() || mayHaveWritten() || batch.hasFailed()) {
      giveUp(fault);
    } else if (fault.isNoScript()) {
      needsSource = true;
      retry(this::route);
    } else if (!fault.isRedirection()) {
      request = fault.isMovingSlot() ? request.whileMoving() : request;
      retry(this::reroute);
    } else if (primary != null && dispatcher.address.mode() == Mode.CLUSTER) {
      redirection = fault.redirection(primary.endpoint);
      asking = fault.isAsk();
      retry(this::route);
    } else {
      giveUp(fault);
    }
  }

  private void retry(Runnable attempt) {
    if (backoff == null) {
      backoff = new Backoff();
      dispatcher.runLater(attempt);
    } else {
      dispatcher.schedule(attempt, backoff.nextNanos());
    }
  }

  private void giveUp(Fault fault) {
    abandon(fault);
    batch.settled();
  }

  /** Makes a fault the batch's, unless the request has its reply or its failure. */
  void abandon(Fault fault) {
    if (!settled) {
      settled = true;
      batch.blame(fault, primary == null ? dispatcher.address.seeds() : primary.endpoint);
    }
  }

  /** Gives up at the deadline. Only a whole time-out is evidence against a server. */
  void expire(boolean wholeTimeout) {
    if (settled) {
      return;
    }
    Fault fault = lastFault == null ? Fault.noReply() : lastFault;
    abandon(fault);
    dispatcher.topology.suspect();
    if (wholeTimeout && fault.isDown()) {
      if (primary != null) {
        primary.timedOut(request, fault, aimedNanos);
      } else if (dispatcher.topology.routes() == null) {
        dispatcher.discovery.open(fault);
      }
    }
  }

  boolean isWanted() {
    return !settled;
  }

  boolean isAsking() {
    return asking;
  }

  boolean needsSource() {
    return needsSource;
  }

  boolean mayHaveWritten() {
    return mayHaveRun && !request.isRepeatable();
  }

  @Nullable Object reply() {
    return reply;
  }
}
