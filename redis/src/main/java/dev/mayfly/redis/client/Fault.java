package dev.mayfly.redis.client;

import dev.mayfly.StoreUnavailableException.Outcome;
import dev.mayfly.redis.client.ServerException.Kind;
import io.lettuce.core.RedisCommandExecutionException;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** What a failed attempt means: whether it ran, whether to try again, and what to tell the user. */
final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1L;

  // Codes for what is not a server's error. A server's are in upper case.
  private static final String NO_ANSWER = "no answer";
  private static final String HANDSHAKE = "handshake";
  private static final String CLOSED = "closed";
  private static final String NO_CREDENTIALS = "no credentials";
  private static final String LIBRARY = "library";
  private static final String CROWDED = "crowded";

  /** Faults with which a server serves nobody for the time being. */
  private static final Set<String> DOWN =
      Set.of(NO_ANSWER, CROWDED, "CLUSTERDOWN", "LOADING", "BUSY", "MASTERDOWN", "READONLY");

  /** Errors with which a working server turns one command away for the time being. */
  private static final Set<String> DETOURS = Set.of("MOVED", "ASK", "NOSCRIPT", "TRYAGAIN");

  /** Errors that a script can meet only at its first write. */
  private static final Set<String> BEFORE_WRITING = Set.of("OOM", "MISCONF", "NOREPLICAS");

  // A server's error can quote passwords and keys.
  private static final Pattern QUOTED_ARGUMENTS = Pattern.compile("(?s)(, with args| script:).*");
  private static final Pattern QUOTED_KEY = Pattern.compile("(?s)'.*' key");

  private final String code;
  private final boolean mayHaveRun;

  private Fault(String code, String detail, boolean mayHaveRun, @Nullable Throwable cause) {
    super(detail.replaceFirst("[.]$", ""), cause, false, /* writableStackTrace= */ false);
    this.code = code;
    this.mayHaveRun = mayHaveRun;
  }

  /** An error as a server words it, with its code first. */
  static Fault error(String line) {
    String code = codeOf(line);
    // A script keeps the writes that it made before it failed.
    boolean mayHaveRun =
        line.contains("script:")
            && !DOWN.contains(code)
            && !DETOURS.contains(code)
            && !BEFORE_WRITING.contains(code);
    String detail = QUOTED_ARGUMENTS.matcher(line).replaceFirst("");
    return new Fault(code, QUOTED_KEY.matcher(detail).replaceFirst("needed key"), mayHaveRun, null);
  }

  private static String codeOf(String line) {
    if (line.startsWith("ERR max number of clients")) {
      return CROWDED;
    }
    return line.matches("(?s)ERR unknown command .HELLO.*") ? "NOPROTO" : line.split(" ", 2)[0];
  }

  static Fault silence(String detail) {
    return new Fault(NO_ANSWER, detail, true, null);
  }

  static Fault noReply() {
    return silence("no reply came in time");
  }

  /** The loss of a connection that was in use. */
  static Fault loss(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String detail = Objects.toString(root.getMessage(), root.getClass().getSimpleName());
    return new Fault(NO_ANSWER, detail, true, failure);
  }

  static Fault noCredentials(RuntimeException failure) {
    String detail = "the supplier of credentials threw " + failure.getClass().getName();
    return new Fault(NO_CREDENTIALS, detail, false, failure);
  }

  static Fault closed() {
    return new Fault(CLOSED, "the cache manager is closed", true, null);
  }

  /** Finds the fault in the failure of a future, such as one that connects. */
  static Fault of(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Fault fault) {
        return fault;
      } else if (cause instanceof RedisCommandExecutionException) {
        return error(Objects.toString(cause.getMessage()));
      } else if (cause instanceof SSLHandshakeException) {
        return new Fault(HANDSHAKE, Objects.toString(cause.getMessage()), false, cause);
      } else if (cause instanceof RejectedExecutionException) {
        return closed();
      } else if (cause instanceof LinkageError) {
        return new Fault(LIBRARY, cause.toString(), true, cause);
      } else if (cause instanceof TimeoutException) {
        return noReply();
      }
    }
    return loss(failure);
  }

  /** Goes on with a future's value, or with the fault in its failure. */
  @SuppressWarnings("FutureReturnValueIgnored") // The executor reports what the two throw.
  static <T extends @Nullable Object> void whenDone(
      CompletableFuture<T> future,
      Executor executor,
      Consumer<T> onValue,
      Consumer<Fault> onFault) {
    future.whenComplete(
        (value, failure) ->
            executor.execute(
                failure == null ? () -> onValue.accept(value) : () -> onFault.accept(of(failure))));
  }

  /** Whether the server serves nobody, which is what its breaker watches for. */
  boolean isDown() {
    return DOWN.contains(code);
  }

  boolean mayPass() {
    return isDown() || DETOURS.contains(code);
  }

  boolean isFromReplica() {
    return code.equals("READONLY");
  }

  boolean isNoScript() {
    return code.equals("NOSCRIPT");
  }

  boolean isMovingSlot() {
    return code.equals("TRYAGAIN");
  }

  boolean isAsk() {
    return code.equals("ASK");
  }

  boolean isRedirection() {
    return isAsk() || code.equals("MOVED");
  }

  boolean isClosed() {
    return code.equals(CLOSED);
  }

  boolean isFailedHandshake() {
    return code.equals(HANDSHAKE);
  }

  /** Returns where a redirection such as {@code MOVED 3999 10.0.0.7:6379} leads. */
  Endpoint redirection(Endpoint speaker) {
    String line = detail();
    int colon = line.lastIndexOf(':');
    String host = line.substring(line.lastIndexOf(' ') + 1, colon);
    return Endpoint.announced(host, Integer.parseInt(line.substring(colon + 1)), speaker);
  }

  /** Whether a command that was sent and met this fault can have changed anything. */
  boolean mayHaveRun() {
    return mayHaveRun;
  }

  String detail() {
    return Objects.toString(getMessage());
  }

  ServerException toException(String cacheName, Object server, long timeoutNanos, Outcome outcome) {
    String what =
        switch (code) {
          case NO_ANSWER, CLOSED ->
              "got no answer from the server at %s (time-out %d ms)"
                  .formatted(server, TimeUnit.NANOSECONDS.toMillis(timeoutNanos));
          case HANDSHAKE, NO_CREDENTIALS, LIBRARY -> "could not connect to the server at " + server;
          default -> "was refused by the server at " + server;
        };
    String problem = "Cache '" + cacheName + "' " + what + ": " + detail() + ".";
    return new ServerException(kind(), problem, outcome, advice(), getCause());
  }

  private Kind kind() {
    if (code.equals("OOM")) {
      return Kind.FULL;
    }
    // A redirection ends a call only where nobody follows it, and time does not mend that.
    return mayPass() && !code.equals("MOVED") ? Kind.OUTAGE : Kind.REFUSAL;
  }

  String advice() {
    return switch (code) {
      case HANDSHAKE ->
          "Check the certificates, and trust-store and key-store in mayfly.redis.uri.";
      case NO_CREDENTIALS -> "Check that supplier.";
      case LIBRARY -> "Use Lettuce 6.6 to 7.x, with the Netty that it asks for.";
      case CLOSED -> "Finish calls before closing their manager.";
      case "OOM" -> "Remove entries, raise the server's maxmemory, or let it evict.";
      case "NOAUTH", "WRONGPASS" ->
          "Check the user and password in mayfly.redis.uri, or their supplier.";
      case "NOPERM" -> "Give the user the ACL rules that Mayfly's Redis page lists.";
      case "MOVED" -> "For a cluster, start mayfly.redis.uri with redis-cluster://.";
      case "READONLY" -> "Point mayfly.redis.uri at the primary.";
      case "NOPRIMARY" -> "Check the option primary in mayfly.redis.uri.";
      case "VERSION", "NOPROTO" ->
          "Use Redis 7 or later, or Valkey, with no proxy that lacks RESP3.";
      default ->
          "Check the server and mayfly.redis.uri"
              + (mayPass() ? ", or raise mayfly.redis.timeout." : ".");
    };
  }
}
