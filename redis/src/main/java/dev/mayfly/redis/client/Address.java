package dev.mayfly.redis.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.internal.config.RedisSettings;
import io.netty.util.NetUtil;
import java.net.PasswordAuthentication;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.cache.CacheException;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** What {@code mayfly.redis.uri} says. No message quotes the URI, since it holds passwords. */
final class Address {
  enum Mode {
    STANDALONE,
    SENTINEL,
    CLUSTER
  }

  // java.net.URI takes only one host, and quotes its input when it fails.
  private static final Pattern SYNTAX =
      Pattern.compile(
          "redis(?<tls>s)?(?:-(?<mode>sentinel|cluster))?://"
              + "(?:(?<user>[^:@/?]*):(?<password>[^@/?]*)@)?"
              + "(?<hosts>[^@/?]+)(?:/(?<database>\\d{1,9})?)?(?:\\?(?<options>[^@]*))?");
  private static final Pattern HOST =
      Pattern.compile("(?:\\[(?<v6>[\\p{XDigit}:.]+)]|(?<name>[\\w.-]+))(?::(?<port>\\d{1,5}))?");
  private static final List<String> SENTINEL_OPTIONS =
      List.of("primary", "sentinel-user", "sentinel-password");
  private static final List<String> TLS_OPTIONS =
      List.of("trust-store", "trust-store-password", "key-store", "key-store-password");

  private final Mode mode;
  private final List<Endpoint> seeds = new ArrayList<>();
  private final Map<String, String> options = new HashMap<>();
  private final Login login;
  private final @Nullable Supplier<PasswordAuthentication> credentials;
  private final int database;
  private final @Nullable SSLContext tls;

  Address(RedisSettings settings) {
    Matcher parts = SYNTAX.matcher(settings.uri());
    require(
        parts.matches(),
        "is not of the form redis[s][-sentinel|-cluster]://[[user]:password@]host[:port][/database][?option=value]."
            + " Percent-encode any of @ / ? & % in a password");
    String kind = parts.group("mode");
    mode = kind == null ? Mode.STANDALONE : kind.equals("cluster") ? Mode.CLUSTER : Mode.SENTINEL;
    login = Login.of(decodeIfGiven(parts.group("user")), decodeIfGiven(parts.group("password")));
    credentials = settings.credentials().orElse(null);
    database = parts.group("database") == null ? 0 : Integer.parseInt(parts.group("database"));
    boolean secure = parts.group("tls") != null;
    for (String host : parts.group("hosts").split(",", -1)) {
      seeds.add(parseHost(host));
    }
    if (parts.group("options") != null) {
      parseOptions(parts.group("options"), secure);
    }
    require(
        mode != Mode.STANDALONE || seeds.size() == 1,
        "names several hosts. Start it with redis-cluster:// or redis-sentinel://");
    require(
        mode != Mode.SENTINEL || options.containsKey("primary"),
        "does not say which primary the Sentinels watch. Add ?primary=NAME");
    require(mode != Mode.CLUSTER || database == 0, "names a database, but a cluster has only 0");
    require(
        secure || settings.sslContext().isEmpty(),
        "asks for no TLS, though an SSLContext is given. Start it with rediss, or give no context");
    require(
        settings.sslContext().isEmpty() || TLS_OPTIONS.stream().noneMatch(options::containsKey),
        "names a trust-store or key-store, though an SSLContext is given. Keep one of the two");
    tls = secure ? settings.sslContext().orElseGet(() -> Tls.contextOf(options)) : null;
  }

  private Endpoint parseHost(String text) {
    Matcher host = HOST.matcher(text);
    require(host.matches(), "has a host that is not of the form name[:port]");
    int usualPort = mode == Mode.SENTINEL ? 26379 : 6379;
    int port = host.group("port") == null ? usualPort : Integer.parseInt(host.group("port"));
    require(port > 0 && port <= 65535, "has a port outside 1 to 65535");
    return new Endpoint(host.group(host.group("v6") == null ? "name" : "v6"), port);
  }

  private void parseOptions(String query, boolean secure) {
    for (String option : query.split("&", -1)) {
      String[] pair = option.split("=", 2);
      require(
          pair.length == 2
              && ((secure && TLS_OPTIONS.contains(pair[0]))
                  || (mode == Mode.SENTINEL && SENTINEL_OPTIONS.contains(pair[0]))),
          "has an option that its scheme does not take. rediss takes %s, and redis-sentinel takes %s"
              .formatted(TLS_OPTIONS, SENTINEL_OPTIONS));
      options.put(pair[0], decode(pair[1]));
    }
  }

  private static @Nullable String decodeIfGiven(@Nullable String text) {
    return text == null || text.isEmpty() ? null : decode(text);
  }

  private static String decode(String text) {
    require(text.matches("(?:[^%]|%\\p{XDigit}{2})*+"), "has a stray %. Write it as %25");
    return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new CacheException("The setting mayfly.redis.uri " + problem + ".");
    }
  }

  Mode mode() {
    return mode;
  }

  /** The servers that the URI names: the only one, the Sentinels, or some of a cluster's nodes. */
  List<Endpoint> seeds() {
    return seeds;
  }

  /** The name under which the Sentinels know the primary. */
  String primaryName() {
    return options.getOrDefault("primary", "");
  }

  @Nullable SSLContext tls() {
    return tls;
  }

  /**
   * Returns the names for which a server's certificate may be, the likeliest first. Clusters and
   * Sentinels announce IP addresses, which certificates seldom list, so a host of the URI will do.
   */
  List<String> certifiedNames(Endpoint server) {
    boolean announcedIp =
        !seeds.contains(server)
            && NetUtil.createByteArrayFromIpAddressString(server.host()) != null;
    Stream<Endpoint> others = tls != null && announcedIp ? seeds.stream() : Stream.empty();
    return Stream.concat(Stream.of(server), others).map(Endpoint::host).distinct().toList();
  }

  /** A cluster's replica redirects, but any other would answer reads with old data. */
  boolean mustBePrimary(Endpoint server) {
    return mode != Mode.CLUSTER && !isSentinel(server);
  }

  int databaseOf(Endpoint server) {
    return isSentinel(server) ? 0 : database;
  }

  /** Returns the present login, which may mean waiting for the application's supplier. */
  Login loginFor(Endpoint server) {
    if (isSentinel(server)) {
      return Login.of(options.get("sentinel-user"), options.get("sentinel-password"));
    }
    return credentials == null ? login : Login.from(credentials);
  }

  boolean loginMayChange() {
    return credentials != null;
  }

  private boolean isSentinel(Endpoint server) {
    return mode == Mode.SENTINEL && seeds.contains(server);
  }
}
