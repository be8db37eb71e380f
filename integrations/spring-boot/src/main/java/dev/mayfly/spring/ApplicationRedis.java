package dev.mayfly.spring;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.springframework.util.StringUtils.hasLength;

import dev.mayfly.internal.config.HostProperties.Server;
import dev.mayfly.spring.RedisAddress.Login;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.ApplicationContext;

/**
 * Finds the Redis server that Boot would give the application. A bean of connection details comes
 * first, as it does in Boot. The properties also work without Spring Data Redis, which an
 * application may have needed only for its caches.
 */
final class ApplicationRedis {
  private static final String PREFIX = "spring.data.redis";

  /** The part of {@code spring.data.redis} that says where the server is. */
  record Connection(
      @Nullable String url,
      @DefaultValue("localhost") String host,
      @DefaultValue("6379") int port,
      int database,
      @Nullable String username,
      @Nullable String password,
      @Nullable Sentinel sentinel,
      @Nullable Nodes cluster,
      @Nullable Nodes masterreplica,
      @DefaultValue Ssl ssl,
      @Nullable Duration timeout) {}

  record Sentinel(
      @DefaultValue("") String master,
      @DefaultValue List<String> nodes,
      @Nullable String username,
      @Nullable String password) {}

  record Nodes(@DefaultValue List<String> nodes) {}

  record Ssl(@Nullable Boolean enabled, @DefaultValue("") String bundle) {}

  private ApplicationRedis() {}

  static Optional<Server> find(ApplicationContext context) {
    Binder binder = Binder.get(context.getEnvironment());
    Optional<Object> details = BootType.REDIS_CONNECTION_DETAILS.bean(context);
    if (details.isEmpty() && !binder.bind(PREFIX, Connection.class).isBound()) {
      return Optional.empty();
    }
    Connection properties = binder.bindOrCreate(PREFIX, Connection.class);
    RedisAddress address = details.isPresent() ? address(details.get()) : address(properties);
    Optional<SslBundle> bundle =
        details.isPresent() ? bundle(details.get()) : bundle(properties.ssl(), context);
    boolean secure =
        bundle.isPresent() || requireNonNullElse(properties.url(), "").startsWith("rediss:");
    return Optional.of(
        new Server(
            address.uri(secure),
            bundle.map(SslBundle::createSslContext),
            Optional.ofNullable(properties.timeout()).filter(timeout -> timeout.toMillis() > 0)));
  }

  private static RedisAddress address(Connection properties) {
    RedisAddress single =
        properties.url() != null && hasLength(properties.url())
            ? parse(properties.url())
            : RedisAddress.standalone(
                new Login(properties.username(), properties.password()),
                RedisAddress.node(properties.host(), properties.port()),
                properties.database());
    Sentinel sentinel = properties.sentinel();
    if (sentinel != null) {
      Login own = new Login(sentinel.username(), sentinel.password());
      return RedisAddress.sentinel(
          single.login(), sentinel.nodes(), single.database(), sentinel.master(), own);
    }
    if (properties.cluster() != null) {
      return RedisAddress.cluster(single.login(), properties.cluster().nodes());
    }
    if (properties.masterreplica() != null) {
      throw noKnownPrimary();
    }
    return single;
  }

  /** Boot reads {@code redis://secret@host} as a password without a user. */
  private static RedisAddress parse(String text) {
    URI url;
    try {
      url = new URI(text);
    } catch (URISyntaxException e) {
      throw malformedUrl(); // Without the cause, which quotes the password.
    }
    if (url.getHost() == null || !text.matches("rediss?://[^/]*(/\\d{0,9})?")) {
      throw malformedUrl();
    }
    String[] login = requireNonNullElse(url.getUserInfo(), "").split(":", 2);
    return RedisAddress.standalone(
        login.length == 2 ? new Login(login[0], login[1]) : new Login(null, login[0]),
        RedisAddress.node(url.getHost(), url.getPort() < 0 ? 6379 : url.getPort()),
        url.getPath().length() < 2 ? 0 : Integer.parseInt(url.getPath().substring(1)));
  }

  private static Optional<SslBundle> bundle(Ssl ssl, ApplicationContext context) {
    if (!requireNonNullElse(ssl.enabled(), hasLength(ssl.bundle()))) {
      return Optional.empty();
    }
    return Optional.of(
        hasLength(ssl.bundle())
            ? context.getBean(SslBundles.class).getBundle(ssl.bundle())
            : SslBundle.systemDefault());
  }

  private static RedisAddress address(Object details) {
    Login login = login(details);
    Optional<Object> sentinel = property(details, "sentinel");
    if (sentinel.isPresent()) {
      Object it = sentinel.get();
      String primary = (String) property(it, "master").orElse("");
      return RedisAddress.sentinel(login, nodes(it), database(it), primary, login(it));
    }
    Optional<Object> cluster = property(details, "cluster");
    if (cluster.isPresent()) {
      return RedisAddress.cluster(login, nodes(cluster.get()));
    }
    if (property(details, "masterReplica").isPresent()) {
      throw noKnownPrimary();
    }
    Object standalone = property(details, "standalone").orElseThrow();
    return RedisAddress.standalone(login, node(standalone), database(standalone));
  }

  /** Boot 4 keeps the bundle in the details, and Boot 3 in their part for the kind of server. */
  private static Optional<SslBundle> bundle(Object details) {
    Stream<Object> part =
        Stream.of("sentinel", "cluster", "standalone")
            .flatMap(kind -> property(details, kind).stream())
            .limit(1);
    return Stream.concat(Stream.of(details), part)
        .flatMap(holder -> property(holder, "sslBundle").stream())
        .map(SslBundle.class::cast)
        .findFirst();
  }

  private static Login login(Object holder) {
    return new Login(
        (String) property(holder, "username").orElse(null),
        (String) property(holder, "password").orElse(null));
  }

  private static int database(Object server) {
    return (int) property(server, "database").orElseThrow();
  }

  private static List<String> nodes(Object servers) {
    List<?> nodes = (List<?>) property(servers, "nodes").orElseThrow();
    return nodes.stream().map(node -> node(requireNonNull(node))).toList();
  }

  private static String node(Object server) {
    return RedisAddress.node(
        (String) property(server, "host").orElseThrow(),
        (int) property(server, "port").orElseThrow());
  }

  private static Optional<Object> property(Object bean, String name) {
    var wrapper = new BeanWrapperImpl(bean);
    return Optional.ofNullable(
        wrapper.isReadableProperty(name) ? wrapper.getPropertyValue(name) : null);
  }

  private static CacheException malformedUrl() {
    return new CacheException(
        "spring.data.redis.url is not of the form redis[s]://[[user:]password@]host[:port][/database]."
            + " Correct it, or set mayfly.redis.uri.");
  }

  private static CacheException noKnownPrimary() {
    return new CacheException(
        "spring.data.redis.masterreplica does not say which node is the primary, and Mayfly uses"
            + " no other. Name that node in mayfly.redis.uri.");
  }
}
