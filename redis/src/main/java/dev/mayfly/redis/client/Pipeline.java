package dev.mayfly.redis.client;

import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.RedisCommand;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The requests under way on one of a {@link Primary}'s connections. Confined to the I/O thread. */
final class Pipeline {
  // Further requests wait unencoded: they take no direct memory, and a time-out can withdraw them.
  private static final int MAX_UNANSWERED = 2048;
  private static final long MAX_UNANSWERED_BYTES = 2 << 20;

  private static final Request ASKING = Request.keyless(CommandType.ASKING);

  final Connection connection;
  private final Primary primary;
  private final Set<Script> scriptsSent = new HashSet<>();
  private List<RedisCommand<byte[], byte[], ?>> unflushed = new ArrayList<>();
  private int unanswered;
  private long unansweredBytes;
  private boolean draining;

  Pipeline(Connection connection, Primary primary) {
    this.connection = connection;
    this.primary = primary;
  }

  boolean hasRoom() {
    return unanswered < MAX_UNANSWERED && unansweredBytes < MAX_UNANSWERED_BYTES;
  }

  void add(Exchange exchange) {
    if (exchange.isAsking()) {
      flush();
      var unused = connection.send(ASKING);
    }
    // The source goes first unasked, since a NOSCRIPT would let later requests overtake this one.
    Script script = exchange.request.script();
    boolean withSource = script != null && (scriptsSent.add(script) || exchange.needsSource());
    unflushed.add(connection.command(exchange.request, withSource, new Answer(exchange)));
    unanswered++;
    unansweredBytes += exchange.request.weight();
    exchange.sent();
  }

  void flush() {
    if (!unflushed.isEmpty()) {
      var commands = unflushed;
      unflushed = new ArrayList<>();
      connection.write(commands);
    }
  }

  /** Closes the connection once every request has its reply. */
  void drain() {
    draining = true;
    closeIfDrained();
  }

  private void closeIfDrained() {
    if (draining && unanswered == 0) {
      connection.close();
    }
  }

  private final class Answer implements Connection.Receiver {
    private final Exchange exchange;

    Answer(Exchange exchange) {
      this.exchange = exchange;
    }

    @Override
    public void receive(@Nullable Object reply) {
      count(null);
      exchange.receive(reply);
    }

    @Override
    public void fail(Fault fault) {
      count(fault);
      exchange.fail(fault);
    }

    private void count(@Nullable Fault fault) {
      unanswered--;
      unansweredBytes -= exchange.request.weight();
      primary.answered(Pipeline.this, fault);
      closeIfDrained();
    }
  }
}
