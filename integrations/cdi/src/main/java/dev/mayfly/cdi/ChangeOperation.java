package dev.mayfly.cdi;

import jakarta.interceptor.InvocationContext;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code CachePut}, {@code CacheRemove} or {@code CacheRemoveAll}: a change beside the call. */
record ChangeOperation(
    CachedMethod method, boolean afterCall, ExceptionRule changeFor, Consumer<Invocation> change)
    implements Operation {

  @Override
  public @Nullable Object around(InvocationContext call) throws Exception {
    var invocation = new Invocation(method, call);
    if (!afterCall) {
      change.accept(invocation);
      return call.proceed();
    }
    Object result;
    try {
      result = call.proceed();
    } catch (Throwable thrown) {
      changeFor.apply(thrown, () -> change.accept(invocation));
      throw thrown;
    }
    change.accept(invocation);
    return result;
  }
}
