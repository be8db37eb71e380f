package dev.mayfly.redis.client;

import dev.mayfly.StoreUnavailableException.Outcome;
import java.util.Objects;
import java.util.Set;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;

/** What a failed attempt means: whether it ran, whether to try again, and what to tell the user. */
record Fault(JedisException cause) {
  /** Errors with which a server turns a command away for the time being. */
  private static final Set<String> PASSING =
      Set.of("MOVED ASK NOSCRIPT TRYAGAIN CLUSTERDOWN LOADING BUSY READONLY MASTERDOWN".split(" "));

  /** Errors that a script can meet only at its first write. */
  private static final Set<String> BEFORE_WRITING = Set.of("OOM", "MISCONF", "NOREPLICAS");

  boolean mayPass() {
    return isConnectionLoss() ? !isFailedHandshake() : PASSING.contains(code());
  }

  boolean isFromReplica() {
    return code().equals("READONLY");
  }

  boolean isNoScript() {
    return code().equals("NOSCRIPT");
  }

  /** Whether a command that was sent and met this fault can have changed anything. */
  boolean mayHaveRun() {
    if (isConnectionLoss()) {
      return true;
    }
    // A script keeps the writes that it made before it failed.
    return message().contains("script:")
        && !PASSING.contains(code())
        && !BEFORE_WRITING.contains(code());
  }

  ServerException toException(
      String cacheName, Object server, long timeoutMillis, Outcome outcome) {
    String problem =
        isConnectionLoss()
            ? "Cache '%s' got no answer from the server at %s (time-out %d ms): %s."
                .formatted(
                    cacheName, server, timeoutMillis, withoutFullStop(rootCause().getMessage()))
            : "Cache '%s' was refused by the server at %s: %s."
                .formatted(cacheName, server, withoutFullStop(refusal()));
    // A server's error is not passed on as a cause, since it can quote passwords and keys.
    return new ServerException(
        problem, outcome, advice(), isConnectionLoss() ? cause : null, code().equals("OOM"));
  }

  private String refusal() {
    return message()
        .replaceFirst("(?s)(, with args| script:).*", "")
        .replaceFirst("(?s)'.*' key", "needed key");
  }

  private static String withoutFullStop(@Nullable String text) {
    return String.valueOf(text).replaceFirst("[.]$", "");
  }

  String advice() {
    if (isFailedHandshake()) {
      return "Check the certificates, and trust-store and key-store in mayfly.redis.uri.";
    }
    return switch (isConnectionLoss() ? "" : code()) {
      case "OOM" -> "Remove entries, raise the server's maxmemory, or let it evict.";
      case "NOAUTH", "WRONGPASS" -> "Check the user and password in mayfly.redis.uri.";
      case "NOPERM" -> "Give the user the ACL rules that Mayfly's Redis page lists.";
      case "MOVED" -> "For a cluster, start mayfly.redis.uri with redis-cluster://.";
      case "READONLY" -> "Point mayfly.redis.uri at the primary.";
      case "NOPRIMARY" -> "Check the option primary in mayfly.redis.uri.";
      case "VERSION" -> "Use Redis 7 or later, or Valkey.";
      default ->
          "Check the server and mayfly.redis.uri"
              + (mayPass() ? ", or raise mayfly.redis.timeout." : ".");
    };
  }

  private boolean isConnectionLoss() {
    return cause instanceof JedisConnectionException;
  }

  private boolean isFailedHandshake() {
    return cause.getCause() instanceof SSLHandshakeException;
  }

  private Throwable rootCause() {
    Throwable root = cause.getSuppressed().length > 0 ? cause.getSuppressed()[0] : cause;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return root;
  }

  private String code() {
    return message().split(" ", 2)[0];
  }

  private String message() {
    return Objects.toString(cause.getMessage());
  }
}
