package dev.mayfly.cdi;

import jakarta.annotation.Priority;
import jakarta.inject.Inject;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InvocationContext;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Runs a cached method's operation. It comes after the application's interceptors, so that a hit
 * does not skip their security checks, and is serializable so that session beans can have it.
 */
@Cached
@Interceptor
@Priority(Interceptor.Priority.LIBRARY_AFTER)
class CacheInterceptor implements Serializable {
  private static final long serialVersionUID = 1;

  private final MayflyExtension extension;

  @Inject
  CacheInterceptor(MayflyExtension extension) {
    this.extension = extension;
  }

  @AroundInvoke
  @Nullable Object intercept(InvocationContext call) throws Exception {
    return extension.operation(call.getTarget(), call.getMethod()).around(call);
  }
}
