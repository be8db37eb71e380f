import org.jspecify.annotations.NullMarked;

/** Keeps Mayfly's caches on Redis or Valkey. It has no API: settings choose it. */
@NullMarked
module dev.mayfly.redis {
  requires dev.mayfly;
  requires static com.google.errorprone.annotations;
  requires static org.jspecify;
  requires redis.clients.jedis;

  provides dev.mayfly.internal.store.RemoteStoreProvider with
      dev.mayfly.redis.store.RedisStoreProvider;
}
