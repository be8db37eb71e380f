import org.jspecify.annotations.NullMarked;

/** Keeps Mayfly's caches on Redis or Valkey. It has no API: settings choose it. */
@NullMarked
module dev.mayfly.redis {
  requires dev.mayfly;
  requires static com.fasterxml.jackson.databind;
  requires static com.google.errorprone.annotations;
  requires static org.jspecify;
  requires io.netty.common;
  requires io.netty.handler;
  requires io.netty.resolver;
  requires io.netty.transport;
  requires jdk.net; // For the keep-alive options, since Lettuce declares no needs of its own.
  requires lettuce.core;
  requires static tools.jackson.databind;

  provides dev.mayfly.internal.store.RemoteStoreProvider with
      dev.mayfly.redis.store.RedisStoreProvider;
}
