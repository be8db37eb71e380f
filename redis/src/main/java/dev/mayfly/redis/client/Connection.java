package dev.mayfly.redis.client;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.push.PushListener;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.RedisCommand;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One of Lettuce's connections, which sends each command at most once and never reconnects. Any
 * thread may use it. Replies arrive in order, on the I/O thread.
 */
final class Connection {
  /** Is told once what became of a command. */
  interface Receiver {
    void receive(@Nullable Object reply);

    void fail(Fault fault);
  }

  private final StatefulRedisConnection<byte[], byte[]> lettuce;
  private volatile @Nullable Fault end;

  Connection(StatefulRedisConnection<byte[], byte[]> lettuce) {
    this.lettuce = lettuce;
  }

  /** Returns a command for {@link #write}. */
  RedisCommand<byte[], byte[], ?> command(Request request, boolean withSource, Receiver receiver) {
    return new ReportingCommand(request, withSource, receiver);
  }

  /** Sends commands with one flush. */
  void write(List<RedisCommand<byte[], byte[], ?>> commands) {
    lettuce.dispatch(commands);
  }

  /** Sends a command at once, with no time-out and no retry. The future fails with a fault. */
  CompletableFuture<@Nullable Object> send(Request request) {
    var reply = new FutureReply();
    write(List.of(command(request, /* withSource= */ false, reply)));
    return reply;
  }

  void onPush(PushListener listener) {
    lettuce.addListener(listener);
  }

  /** Runs a task on the I/O thread when the connection has ended, for whatever reason. */
  void onEnd(Runnable task) {
    lettuce.addListener(
        new RedisConnectionStateListener() {
          @Override
          public void onRedisDisconnected(RedisChannelHandler<?, ?> connection) {
            task.run();
          }
        });
  }

  boolean isOpen() {
    return end == null && lettuce.isOpen();
  }

  void close() {
    close("the connection was closed");
  }

  /** Closes it, and fails the unanswered commands for this reason. Each of them may have run. */
  void close(String reason) {
    end(Fault.silence(reason));
  }

  private void end(Fault reason) {
    synchronized (this) {
      if (end != null) {
        return;
      }
      end = reason;
    }
    // Lettuce warns of a second closing, as after its own shutdown.
    if (!((RedisChannelHandler<?, ?>) lettuce).isClosed()) {
      var unused = lettuce.closeAsync();
    }
  }

  private static final class FutureReply extends CompletableFuture<@Nullable Object>
      implements Receiver {
    @Override
    public void receive(@Nullable Object reply) {
      complete(reply);
    }

    @Override
    public void fail(Fault fault) {
      completeExceptionally(fault);
    }
  }

  private final class ReportingCommand extends Command<byte[], byte[], Object> {
    private final Receiver receiver;

    ReportingCommand(Request request, boolean withSource, Receiver receiver) {
      super(request.type(withSource), new ReplyOutput(), request.encode(withSource));
      this.receiver = receiver;
    }

    @Override
    public void complete() {
      if (isDone()) {
        return;
      }
      super.complete();
      Fault ended = end;
      if (ended != null) {
        receiver.fail(ended);
      } else if (output.hasError()) {
        receiver.fail(Fault.error(output.getError()));
      } else {
        receiver.receive(output.get());
      }
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
      // Lettuce can fail a command and read on, which would give its reply to the next one.
      end(Fault.loss(failure));
      complete();
      return true;
    }

    @Override
    public void cancel() {
      close();
      complete();
    }
  }
}
