package dev.mayfly.cdi;

import dev.mayfly.cdi.CachedMethod.Parameter;
import jakarta.interceptor.InvocationContext;
import java.lang.annotation.Annotation;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.cache.annotation.CacheInvocationParameter;
import javax.cache.annotation.CacheKeyInvocationContext;
import javax.cache.annotation.CacheResolver;
import org.jspecify.annotations.Nullable;

/** One call of a cached method, as resolvers and key generators see it. */
final class Invocation extends MethodDetails<Annotation>
    implements CacheKeyInvocationContext<Annotation> {
  private final InvocationContext call;
  private final @Nullable Object[] values;

  Invocation(CachedMethod cached, InvocationContext call) {
    super(cached, cached.annotation.source());
    this.call = call;
    this.values = call.getParameters();
  }

  @Override
  public Object getTarget() {
    return call.getTarget();
  }

  @Override
  public CacheInvocationParameter[] getAllParameters() {
    return arguments(cached.parameters);
  }

  @Override
  public CacheInvocationParameter[] getKeyParameters() {
    return arguments(cached.keyParameters);
  }

  @Override
  public @Nullable CacheInvocationParameter getValueParameter() {
    return cached.valueParameter == null ? null : argument(cached.valueParameter);
  }

  /** Returns the argument that {@code CachePut} stores. */
  @Nullable Object value() {
    return values[Objects.requireNonNull(cached.valueParameter).position()];
  }

  <V> ResolvedCache<V> resolve(CacheResolver resolver) {
    return ResolvedCache.of(resolver.<Object, V>resolveCache(this));
  }

  @Nullable Object proceed() throws Exception {
    return call.proceed();
  }

  @Override
  public <T> T unwrap(Class<T> type) {
    if (!type.isInstance(call)) {
      throw new IllegalArgumentException(
          "A call unwraps to " + InvocationContext.class.getName() + ", not " + type.getName());
    }
    return type.cast(call);
  }

  private CacheInvocationParameter[] arguments(List<Parameter> parameters) {
    var arguments = new CacheInvocationParameter[parameters.size()];
    Arrays.setAll(arguments, i -> argument(parameters.get(i)));
    return arguments;
  }

  private Argument argument(Parameter parameter) {
    return new Argument(parameter, values[parameter.position()]);
  }

  private record Argument(Parameter parameter, @Nullable Object value)
      implements CacheInvocationParameter {
    @Override
    public Class<?> getRawType() {
      return parameter.type();
    }

    @Override
    public @Nullable Object getValue() {
      return value;
    }

    @Override
    public Set<Annotation> getAnnotations() {
      return parameter.annotations();
    }

    @Override
    public int getParameterPosition() {
      return parameter.position();
    }
  }
}
