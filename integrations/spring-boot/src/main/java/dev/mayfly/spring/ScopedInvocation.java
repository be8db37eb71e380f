package dev.mayfly.spring;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** Takes a call through one of Spring's own interceptors, in a {@link CallScope}. */
final class ScopedInvocation implements MethodInvocation {
  private final MethodInvocation invocation;
  private final CallScope scope;
  private boolean ran;
  private @Nullable Object returned;

  private ScopedInvocation(MethodCall call) {
    invocation = call.invocation();
    scope = new CallScope(call, /* blocking= */ true);
  }

  static @Nullable Object through(MethodInterceptor spring, MethodCall call) throws Throwable {
    ScopedInvocation scoped = new ScopedInvocation(call);
    CallScope scope = scoped.scope;
    Object returned;
    CallScope outer = CallScope.swap(scope);
    try {
      returned = spring.invoke(scoped);
    } catch (Throwable e) {
      Object old = scope.fail(e).join();
      if (old == null) {
        throw e;
      }
      return call.plan().wrap(CachedResults.result(old));
    } finally {
      CallScope.swap(outer);
    }
    var unused = scope.end();
    return returned;
  }

  /**
   * Runs the method once, though Spring asks again after its error handler has hidden a failure.
   */
  @Override
  public @Nullable Object proceed() throws Throwable {
    if (!ran) {
      CallScope outer = CallScope.swap(null);
      try {
        returned = invocation.proceed();
      } finally {
        CallScope.swap(outer);
      }
      ran = true;
      scope.returned();
    }
    return returned;
  }

  @Override
  public Method getMethod() {
    return invocation.getMethod();
  }

  @Override
  public @Nullable Object[] getArguments() {
    return invocation.getArguments();
  }

  @Override
  public @Nullable Object getThis() {
    return invocation.getThis();
  }

  @Override
  public AccessibleObject getStaticPart() {
    return invocation.getStaticPart();
  }
}
