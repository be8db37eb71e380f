package dev.mayfly.redis.client;

import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/**
 * What has become of one request so far. A write is sent again only after a server has said that it
 * did not run; FaultTest holds it to that. One thread at a time uses it.
 */
final class Attempt {
  record Failure(Fault fault, Object server, boolean retry) {}

  final Request request;
  private final boolean followsRedirects;
  private Object server = "";
  private @Nullable HostAndPort redirect;
  private boolean asking;
  private boolean withSource;
  private boolean mayHaveRun;
  private boolean answered;
  private @Nullable Object reply;
  private @Nullable Failure failure;

  Attempt(Request request, boolean followsRedirects) {
    this.request = request;
    this.followsRedirects = followsRedirects;
  }

  /** Returns where it must go next. */
  HostAndPort aim(Routes routes) {
    HostAndPort node = redirect == null ? request.target(routes) : redirect;
    server = node;
    return node;
  }

  /** Returns how many commands it takes. The reply to the last is the one that counts. */
  int commands() {
    return asking ? 2 : 1;
  }

  void sendOn(Link link) {
    if (asking) {
      link.sendCommand(Command.ASKING);
    }
    mayHaveRun = true;
    link.sendCommand(request.encode(withSource));
  }

  void receive(@Nullable Object result) {
    if (result instanceof JedisException e) {
      fail(e);
    } else {
      answered = true;
      reply = result;
      failure = null;
    }
  }

  void fail(JedisException e) {
    Fault fault = new Fault(e);
    mayHaveRun &= fault.mayHaveRun();
    boolean retry = fault.mayPass() && !mayHaveWritten();
    if (fault.isNoScript()) {
      withSource = true;
    } else if (e instanceof JedisRedirectionException moved) {
      redirect = moved.getTargetNode();
      asking = e instanceof JedisAskDataException;
      retry &= followsRedirects;
    } else {
      redirect = null;
      asking = false;
    }
    failure = new Failure(fault, server, retry);
  }

  boolean isAnswered() {
    return answered;
  }

  @Nullable Object reply() {
    return reply;
  }

  @Nullable Failure failure() {
    return failure;
  }

  boolean mayHaveWritten() {
    return mayHaveRun && !request.isRepeatable();
  }
}
