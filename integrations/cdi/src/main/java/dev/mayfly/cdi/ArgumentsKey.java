package dev.mayfly.cdi;

import java.util.Arrays;
import javax.cache.annotation.CacheInvocationParameter;
import javax.cache.annotation.CacheKeyInvocationContext;
import javax.cache.annotation.GeneratedCacheKey;
import org.jspecify.annotations.Nullable;

/** The default key: a call's key arguments, compared deeply. */
final class ArgumentsKey implements GeneratedCacheKey {
  private static final long serialVersionUID = 1;

  // The hash is not kept: that of an enum or a class differs from one JVM to the next.
  private final @Nullable Object[] arguments;

  private ArgumentsKey(@Nullable Object[] arguments) {
    this.arguments = arguments;
  }

  static ArgumentsKey of(CacheKeyInvocationContext<?> call) {
    CacheInvocationParameter[] parameters = call.getKeyParameters();
    @Nullable Object[] arguments = new Object[parameters.length];
    Arrays.setAll(arguments, i -> parameters[i].getValue());
    return new ArgumentsKey(arguments);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ArgumentsKey key && Arrays.deepEquals(arguments, key.arguments);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(arguments);
  }

  @Override
  public String toString() {
    return Arrays.deepToString(arguments);
  }
}
