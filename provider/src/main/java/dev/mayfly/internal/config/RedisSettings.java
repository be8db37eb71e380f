package dev.mayfly.internal.config;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The settings under {@code mayfly.redis}.
 *
 * @param uri where the server is; it may hold a password, so no message may show it
 * @param keyCodec the name of the user's class that encodes keys
 */
public record RedisSettings(
    String uri,
    String namespace,
    Duration timeout,
    Duration lease,
    List<String> allowedClasses,
    long maxValueBytes,
    Optional<String> keyCodec) {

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
