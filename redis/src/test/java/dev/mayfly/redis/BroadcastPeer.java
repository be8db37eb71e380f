package dev.mayfly.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import javax.cache.CacheManager;
import javax.cache.Caching;

/** What a {@link Peer} runs to keep one broadcast cache open, and to work on one key of it. */
final class BroadcastPeer {
  private BroadcastPeer() {}

  static Peer start(String uri, String namespace, String lease) throws IOException {
    return new Peer(uri, BroadcastPeer.class, namespace, lease);
  }

  public static void main(String[] arguments) throws IOException {
    System.setProperty("mayfly.redis.namespace", arguments[0]);
    System.setProperty("mayfly.redis.lease", arguments[1]);
    System.setProperty("mayfly.defaults.store", "heap");
    // Its warnings would pass for answers.
    System.err.close();
    var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
      var cache =
          MayflyCache.of(manager.createCache("orders", Instances.UNTYPED.withBroadcast(true)));
      for (String order; (order = in.readLine()) != null; ) {
        System.out.println(
            switch (order) {
              case "fill" -> cache.computeIfAbsent(Peer.SPRING_KEY, Lifetime.DEFAULT, k -> "old");
              case "write" -> cache.getAndPut(Peer.SPRING_KEY, "new");
              case "read" -> cache.get(Peer.SPRING_KEY);
              default -> throw new IllegalArgumentException(order);
            });
      }
    }
  }
}
