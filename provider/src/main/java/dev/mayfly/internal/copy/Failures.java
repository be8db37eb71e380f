package dev.mayfly.internal.copy;

import static java.util.Objects.requireNonNull;

import java.io.InvalidClassException;
import java.io.NotSerializableException;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Words one cache's failures to copy. They show classes and field names, never contents. */
record Failures(String cacheName) {
  private static final String BY_REFERENCE = "or set store-by-value = false on a heap cache.";

  /** The methods through which serialization enters a class's own code. */
  private static final Set<String> ENTRY_POINTS =
      Set.of(
          "writeObject",
          "readObject",
          "writeReplace",
          "readResolve",
          "writeExternal",
          "readExternal",
          "<init>");

  /** Returns the checked exception that a method handle's caller had to wrap, if there is one. */
  static Throwable unwrap(Throwable thrown) {
    return thrown instanceof UndeclaredThrowableException && thrown.getCause() != null
        ? thrown.getCause()
        : thrown;
  }

  CacheException cannotCopy(Uncopyable obstacle) {
    String wayOut =
        switch (obstacle.reason) {
          case NOT_DATA -> "Make it transient or Serializable, ";
          case TOO_DEEP -> "Keep long chains in a list, ";
          default -> "Mend that, make it transient, ";
        };
    return new CacheException(
        "Cache '%s' stores by value, but %s and cannot be copied. %s%s"
            .formatted(cacheName, explain(obstacle), wayOut, BY_REFERENCE),
        obstacle.getCause());
  }

  String keptByReference(Object value, Uncopyable obstacle) {
    return ("Cache '%s' keeps a %s by reference, because %s. Callers share that object, so a change"
            + " to it changes the cache. %s, or set store-by-value = false to accept that.")
        .formatted(
            cacheName,
            value.getClass().getTypeName(),
            explain(obstacle),
            obstacle.reason == Uncopyable.Reason.NOT_LOADED
                ? "Load it first"
                : "Leave that part out");
  }

  private static String explain(Uncopyable obstacle) {
    Vertex culprit = obstacle.culprit;
    return culprit.path().describe()
        + switch (obstacle.reason) {
          case NOT_DATA -> " is " + culprit.shape.description.whyNotData();
          case NOT_LOADED -> " is not loaded";
          case FOREIGN_CLASS -> " is from another class loader";
          case LIVE_VIEW -> " is a view of another collection";
          case LOSES_DATA -> " would lose data";
          case LOSES_KEYS -> " would no longer find its keys";
          case CYCLE -> " is built from parts that refer back to it";
          case TOO_DEEP -> " is nested too deeply";
          case THREW -> " threw " + requireNonNull(obstacle.getCause()).getClass().getName();
        };
  }

  /** For a failure of Java serialization. */
  CacheException cannotCopy(Object value, Throwable cause) {
    String opening = "Cache '" + cacheName + "' stores by value, but ";
    if (cause instanceof StackOverflowError) {
      // Without the cause, whose thousand frames say nothing more.
      return new CacheException(
          "%sa %s is nested too deeply for Java serialization. Keep long chains in a list, %s"
              .formatted(opening, value.getClass().getTypeName(), BY_REFERENCE));
    }
    String culprit = FieldPath.find(value, suspects(cause).toList()).describe();
    String advice =
        cause instanceof NotSerializableException
            ? ". Make it transient or Serializable, "
            : ": " + reason(cause) + ". Mend that, make it transient, ";
    return new CacheException(
        opening + culprit + " cannot be copied" + advice + BY_REFERENCE, cause);
  }

  CacheException cannotRead(Throwable cause) {
    return new CacheException(
        "Cache '%s' cannot read a stored value: %s. Overwrite or remove the entry."
            .formatted(cacheName, reason(cause)),
        cause instanceof StackOverflowError ? null : cause);
  }

  /** Leaves out the messages of exceptions that may quote a value. */
  private static String reason(Throwable cause) {
    if (cause instanceof StackOverflowError) {
      return "it is nested too deeply for this thread's stack";
    } else if (cause instanceof ClassNotFoundException) {
      return "the manager's class loader cannot find " + cause.getMessage();
    } else if (cause instanceof InvalidClassException) {
      return String.valueOf(cause.getMessage());
    }
    return "serialization threw " + cause.getClass().getName();
  }

  /** The classes that may be at fault, likeliest first: the one named, then those being run. */
  private static Stream<String> suspects(Throwable failure) {
    Stream<String> running =
        Stream.of(failure.getCause(), failure)
            .filter(Objects::nonNull)
            .flatMap(thrown -> Stream.of(thrown.getStackTrace()))
            .filter(frame -> ENTRY_POINTS.contains(frame.getMethodName()))
            .map(StackTraceElement::getClassName);
    return Stream.concat(Stream.ofNullable(namedClass(failure)), running).distinct();
  }

  private static @Nullable String namedClass(Throwable failure) {
    return failure instanceof InvalidClassException invalid
        ? invalid.classname
        : failure.getMessage();
  }
}
