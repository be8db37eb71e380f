package dev.mayfly.internal.copy;

import java.io.InvalidClassException;
import java.io.NotSerializableException;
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

  /** A stack overflow comes from the value at hand. Other errors are not this package's to hide. */
  static void rethrowIfFatal(Throwable e) {
    if (e instanceof Error error && !(e instanceof StackOverflowError)) {
      throw error;
    }
  }

  CacheException cannotCopy(Object value, Throwable cause) {
    String opening = "Cache '" + cacheName + "' stores by value, but ";
    if (cause instanceof StackOverflowError) {
      // Without the cause, whose thousand frames say nothing more.
      return new CacheException(
          "%sa %s is nested too deeply for Java serialization. Keep long chains in a list, %s"
              .formatted(opening, value.getClass().getTypeName(), BY_REFERENCE));
    }
    String culprit = FieldPath.find(value, suspects(cause).toList());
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
