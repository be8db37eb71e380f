package dev.mayfly.spring;

import java.util.Objects;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;

/**
 * What a shared load has thrown, as those who waited for it get it. The wrapper tells it from a
 * failure of the cache, which is for the {@code CacheErrorHandler}.
 */
final class MethodFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  MethodFailure(Throwable thrown) {
    super(
        "The cached method threw",
        thrown instanceof ThrowableWrapper wrapper ? wrapper.getOriginal() : thrown,
        /* enableSuppression= */ false,
        /* writableStackTrace= */ false);
  }

  Throwable original() {
    return Objects.requireNonNull(getCause());
  }
}
