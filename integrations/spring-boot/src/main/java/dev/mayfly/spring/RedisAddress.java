package dev.mayfly.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.springframework.util.StringUtils.hasLength;

import java.net.URLEncoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of a {@code mayfly.redis.uri}, and how to spell it from them. */
record RedisAddress(String kind, Login login, List<String> nodes, int database, String options) {
  record Login(@Nullable String username, @Nullable String password) {}

  static RedisAddress standalone(Login login, String node, int database) {
    return new RedisAddress("", login, List.of(node), database, "");
  }

  static RedisAddress cluster(Login login, List<String> nodes) {
    return new RedisAddress("-cluster", login, nodes, 0, "");
  }

  static RedisAddress sentinel(
      Login login, List<String> nodes, int database, String primary, Login sentinelsOwn) {
    String options =
        "?primary="
            + encode(primary)
            + option("sentinel-user", sentinelsOwn.username())
            + option("sentinel-password", sentinelsOwn.password());
    return new RedisAddress("-sentinel", login, nodes, database, options);
  }

  static String node(String host, int port) {
    boolean isBareIpv6 = host.contains(":") && !host.startsWith("[");
    return (isBareIpv6 ? "[" + host + "]" : host) + ":" + port;
  }

  String uri(boolean secure) {
    String user =
        hasLength(login.password())
            ? encode(login.username()) + ":" + encode(login.password()) + "@"
            : "";
    return "%s%s://%s%s/%s%s"
        .formatted(
            secure ? "rediss" : "redis", kind, user, String.join(",", nodes), database, options);
  }

  private static String option(String name, @Nullable String value) {
    return hasLength(value) ? "&" + name + "=" + encode(value) : "";
  }

  private static String encode(@Nullable String text) {
    return URLEncoder.encode(requireNonNullElse(text, ""), UTF_8).replace("+", "%20");
  }
}
