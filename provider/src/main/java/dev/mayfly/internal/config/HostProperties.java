package dev.mayfly.internal.config;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/**
 * A manager's properties as a framework hands them over: with the place where the user wrote each,
 * and with the Redis server that the rest of the application uses.
 */
public final class HostProperties extends Properties {
  private static final long serialVersionUID = 1;

  /**
   * The application's own Redis server, for a manager that has no {@code redis.uri}.
   *
   * @param uri in the syntax of {@code redis.uri}
   */
  public record Server(String uri, Optional<SSLContext> sslContext, Optional<Duration> timeout) {
    @Override
    public String toString() {
      return "Server[uri=(hidden)]";
    }
  }

  /** Holds the value too, since an origin is void once someone has replaced that. */
  private record Written(Object value, Origin origin) {}

  private final transient Map<String, Written> written = new HashMap<>();
  private final transient Supplier<Optional<Server>> server;

  /** Takes a supplier that is asked only if a cache needs Redis. */
  public HostProperties(Supplier<Optional<Server>> server) {
    this.server = server;
  }

  /** Sets a property, unless it is set already. */
  public void add(String key, Object value, Origin origin) {
    if (putIfAbsent(key, value) == null) {
      written.put(key, new Written(value, origin));
    }
  }

  Optional<Origin> originOf(String key) {
    return Optional.ofNullable(written.get(key))
        .filter(it -> it.value().equals(get(key)))
        .map(Written::origin);
  }

  Optional<Server> server() {
    return server.get();
  }
}
