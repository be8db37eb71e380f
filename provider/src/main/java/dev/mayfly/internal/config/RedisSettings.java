package dev.mayfly.internal.config;

import java.net.PasswordAuthentication;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/**
 * The settings under {@code mayfly.redis}.
 *
 * @param uri where the server is; it may hold a password, so no message may show it
 * @param keyCodec the name of the user's class that encodes keys
 * @param credentials asked at each new connection, in place of the URI's user and password; a user
 *     name that is null or empty stands for the server's default user
 * @param sslContext secures TLS connections, in place of the JVM's default
 */
public record RedisSettings(
    String uri,
    String namespace,
    Duration timeout,
    Duration lease,
    List<String> allowedClasses,
    long maxValueBytes,
    Optional<String> keyCodec,
    Optional<Supplier<PasswordAuthentication>> credentials,
    Optional<SSLContext> sslContext) {

  public RedisSettings {
    allowedClasses = List.copyOf(allowedClasses);
  }

  @Override
  public String toString() {
    return ("RedisSettings[uri=(hidden), namespace=%s, timeout=%s, lease=%s, allowedClasses=%s,"
            + " maxValueBytes=%s, keyCodec=%s]")
        .formatted(
            namespace, timeout, lease, allowedClasses, maxValueBytes, keyCodec.orElse("none"));
  }
}
