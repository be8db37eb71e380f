package dev.mayfly.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.testing.RedisServer;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Counts what a call sends and receives. It holds back each round trip's replies until all of its
 * requests have come, so a call that needs more round trips than expected cannot go on.
 */
final class Meter implements AutoCloseable {
  record Traffic(long requests, long sentBytes, long receivedBytes) {}

  private static final Pattern COMMAND = Pattern.compile("\\*\\d+\r\n\\$\\d+\r\n[A-Z]+\r\n");

  private final Relay relay;

  // Guarded by this monitor.
  private final StringBuilder sent = new StringBuilder();
  private final Set<Long> endsOfTrips = new HashSet<>();
  private long receivedBytes;
  private boolean stuck;

  Meter(RedisServer server) throws IOException {
    relay = new Relay(server);
    relay.requests = this::request;
    relay.replies = this::reply;
  }

  String uri() {
    return relay.uri();
  }

  /** Runs a call whose round trips, if they are given, must have so many requests each. */
  Traffic measure(Runnable call, int... trips) {
    expect(trips);
    call.run();
    synchronized (this) {
      endsOfTrips.clear();
      assertThat(stuck).as("waited for a reply in the middle of a round trip").isFalse();
      if (trips.length > 0) {
        assertThat(requests()).as("requests").isEqualTo(IntStream.of(trips).sum());
      }
      return new Traffic(requests(), sent.length(), receivedBytes);
    }
  }

  private synchronized void expect(int... trips) {
    sent.setLength(0);
    receivedBytes = 0;
    long requests = 0;
    for (int trip : trips) {
      requests += trip;
      endsOfTrips.add(requests);
    }
  }

  private long requests() {
    return COMMAND.matcher(sent).results().count();
  }

  private synchronized boolean request(String text) {
    sent.append(text);
    notifyAll();
    return true;
  }

  private synchronized boolean reply(String text) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(20);
    try {
      while (!stuck && !endsOfTrips.isEmpty() && !endsOfTrips.contains(requests())) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        stuck = System.nanoTime() - deadline > 0;
      }
    } catch (InterruptedException e) {
      return false;
    }
    receivedBytes += text.length();
    return true;
  }

  @Override
  public void close() {
    relay.close();
  }
}
