package dev.mayfly.redis.client;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mayfly.internal.store.Daemons;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCredentialsProvider;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SocketOptions.KeepAliveOptions;
import io.lettuce.core.StaticCredentialsProvider;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.DnsResolver;
import io.lettuce.core.resource.EventLoopGroupProvider;
import io.lettuce.core.resource.NettyCustomizer;
import io.lettuce.core.resource.SocketAddressResolver;
import io.lettuce.core.resource.ThreadFactoryProvider;
import io.lettuce.core.resource.Transports;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.resolver.NoopAddressResolverGroup;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.cache.CacheException;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A manager's Lettuce client, set up with one I/O thread and without reconnection. */
final class Transport {
  private static final long SHUTDOWN_MILLIS = 1000;

  /** Keeps firewalls from forgetting an idle connection, and finds one that they have. */
  private static final KeepAliveOptions KEEP_ALIVE =
      KeepAliveOptions.builder()
          .enable()
          .idle(Duration.ofSeconds(30))
          .interval(Duration.ofSeconds(5))
          .count(3)
          .build();

  private final Duration timeout;
  private final ClassLoader loader;
  private final EventLoop loop;
  private final ClientResources resources;
  private final RedisClient lettuce;

  static Transport start(@Nullable SSLContext tls, Duration timeout, ClassLoader loader) {
    try {
      return aside(() -> new Transport(tls, timeout, loader), loader);
    } catch (CompletionException e) {
      throw new CacheException(
          "Lettuce cannot start (%s). Use version 6.6 to 7.x, with the Netty that it asks for. On the module path, Lettuce 7 needs --add-modules io.netty.resolver.dns."
              .formatted(e.getCause()),
          e.getCause());
    }
  }

  private Transport(@Nullable SSLContext tls, Duration timeout, ClassLoader loader) {
    this.loader = loader;
    this.timeout = timeout;
    ThreadFactoryProvider threads =
        pool -> new Daemons(pool.contains("timer") ? "redis-timer" : "redis-io", loader);
    EventLoopGroupProvider loops = new DefaultEventLoopGroupProvider(1, threads);
    loop = loops.allocate(Transports.eventLoopGroupClass()).next();
    resources =
        ClientResources.builder()
            .threadFactoryProvider(threads)
            .eventLoopGroupProvider(loops)
            .eventExecutorGroup(loop)
            .socketAddressResolver(new Resolved())
            .addressResolverGroup(NoopAddressResolverGroup.INSTANCE)
            .commandLatencyRecorder(CommandLatencyRecorder.disabled())
            .nettyCustomizer(new Sockets(tls))
            .build();
    lettuce = RedisClient.create(resources);
    lettuce.setOptions(
        ClientOptions.builder()
            .autoReconnect(false)
            .protocolVersion(ProtocolVersion.RESP3)
            .timeoutOptions(TimeoutOptions.create())
            .useHashIndexQueue(false)
            .socketOptions(
                SocketOptions.builder().connectTimeout(timeout).keepAlive(KEEP_ALIVE).build())
            .build());
  }

  EventLoop loop() {
    return loop;
  }

  /** Connects to an address that has been looked up, so that the I/O thread never waits for DNS. */
  @SuppressWarnings("deprecation") // Lettuce 6 lacks the successor of RedisCredentialsProvider.
  CompletableFuture<Connection> open(InetSocketAddress server, Login login, int database) {
    RedisURI uri = new ResolvedUri(server);
    uri.setTimeout(timeout);
    uri.setDatabase(database);
    if (login.password() != null) {
      RedisCredentialsProvider credentials =
          new StaticCredentialsProvider(login.user(), login.password().toCharArray());
      uri.setCredentialsProvider(credentials);
    }
    return lettuce
        .connectAsync(ByteArrayCodec.INSTANCE, uri)
        .toCompletableFuture()
        .thenApply(Connection::new);
  }

  /** Closes every connection, and waits a moment for the threads to end. */
  void close() {
    aside(this::shutDown, loader);
  }

  private boolean shutDown() {
    var unused = lettuce.shutdownAsync(0, SHUTDOWN_MILLIS, TimeUnit.MILLISECONDS);
    var unusedToo = resources.shutdown(0, SHUTDOWN_MILLIS, TimeUnit.MILLISECONDS);
    // The group ends after its thread has loaded its last class, which a closed application
    // forbids.
    return loop.parent()
        .shutdownGracefully(0, SHUTDOWN_MILLIS, TimeUnit.MILLISECONDS)
        .awaitUninterruptibly(SHUTDOWN_MILLIS);
  }

  /**
   * Runs Netty's code on a thread of its own. It leaves a thread-local behind, with which a
   * container's thread would hold the application's class loader. UnloadingTest holds it to this.
   */
  @CanIgnoreReturnValue
  private static <T> T aside(Supplier<T> work, ClassLoader loader) {
    var threads = new Daemons("redis-setup", loader);
    return CompletableFuture.supplyAsync(work, task -> threads.newThread(task).start()).join();
  }

  private static final class ResolvedUri extends RedisURI {
    private static final long serialVersionUID = 1L;

    final InetSocketAddress resolved;

    ResolvedUri(InetSocketAddress resolved) {
      this.resolved = resolved;
      setHost(resolved.getHostString());
      setPort(resolved.getPort());
    }
  }

  private static final class Resolved extends SocketAddressResolver {
    Resolved() {
      super(DnsResolver.unresolved());
    }

    @Override
    public SocketAddress resolve(RedisURI uri) {
      return ((ResolvedUri) uri).resolved;
    }
  }

  private record Sockets(@Nullable SSLContext tls) implements NettyCustomizer {
    @Override
    public void afterBootstrapInitialized(Bootstrap bootstrap) {
      // Or the kernel would go on delivering an abandoned write, minutes after newer ones.
      bootstrap.option(ChannelOption.SO_LINGER, 0);
    }

    @Override
    public void afterChannelInitialized(Channel channel) {
      if (tls != null) {
        channel.pipeline().addFirst(new Tls(tls));
      }
    }
  }
}
