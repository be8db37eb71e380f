package dev.mayfly.spring;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.expression.BeanResolver;
import org.springframework.expression.ConstructorResolver;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.EvaluationException;
import org.springframework.expression.MethodResolver;
import org.springframework.expression.OperatorOverloader;
import org.springframework.expression.PropertyAccessor;
import org.springframework.expression.TypeComparator;
import org.springframework.expression.TypeConverter;
import org.springframework.expression.TypeLocator;
import org.springframework.expression.TypedValue;

/**
 * What one evaluation of an expression sees: the variables and root object that Spring's cache
 * annotations offer. Spring builds a context with a map of all the variables for each evaluation.
 * This one finds a variable when asked, and shares the rest with the method's other calls.
 */
final class ExpressionContext implements EvaluationContext {
  static final String RESULT = "result";

  /** Stands for the result of a method that may yet have to run. */
  static final Object UNKNOWN = new Object();

  /** Says that an expression has asked for a result that is {@link #UNKNOWN}. */
  static final class UnknownResult extends EvaluationException {
    private static final long serialVersionUID = 1;

    UnknownResult() {
      super("The method has no result yet");
    }
  }

  private final MethodSignature signature;
  private final MethodInvocation invocation;
  private final Collection<? extends Cache> caches;
  private final @Nullable Object result;
  private @Nullable Map<String, @Nullable Object> assigned;

  ExpressionContext(
      MethodSignature signature,
      MethodInvocation invocation,
      Collection<? extends Cache> caches,
      @Nullable Object result) {
    this.signature = signature;
    this.invocation = invocation;
    this.caches = caches;
    this.result = result;
  }

  @Override
  public @Nullable Object lookupVariable(String name) {
    if (assigned != null && assigned.containsKey(name)) {
      return assigned.get(name);
    } else if (result == null || !name.equals(RESULT)) {
      return signature.argument(name, invocation);
    } else if (result == UNKNOWN) {
      throw new UnknownResult();
    }
    return result;
  }

  @Override
  public void setVariable(String name, @Nullable Object value) {
    if (assigned == null) {
      assigned = new HashMap<>();
    }
    assigned.put(name, value);
  }

  @Override
  public TypedValue getRootObject() {
    return new TypedValue(new Root());
  }

  @Override
  public List<PropertyAccessor> getPropertyAccessors() {
    return signature.shared.getPropertyAccessors();
  }

  @Override
  public List<ConstructorResolver> getConstructorResolvers() {
    return signature.shared.getConstructorResolvers();
  }

  @Override
  public List<MethodResolver> getMethodResolvers() {
    return signature.shared.getMethodResolvers();
  }

  @Override
  public @Nullable BeanResolver getBeanResolver() {
    return signature.shared.getBeanResolver();
  }

  @Override
  public TypeLocator getTypeLocator() {
    return signature.shared.getTypeLocator();
  }

  @Override
  public TypeConverter getTypeConverter() {
    return signature.shared.getTypeConverter();
  }

  @Override
  public TypeComparator getTypeComparator() {
    return signature.shared.getTypeComparator();
  }

  @Override
  public OperatorOverloader getOperatorOverloader() {
    return signature.shared.getOperatorOverloader();
  }

  /** Public, because compiled expressions call it from another class loader. */
  public final class Root {
    public Collection<? extends Cache> getCaches() {
      return caches;
    }

    public Method getMethod() {
      return signature.method;
    }

    public String getMethodName() {
      return signature.method.getName();
    }

    public @Nullable Object[] getArgs() {
      return signature.arguments(invocation);
    }

    public @Nullable Object getTarget() {
      return invocation.getThis();
    }

    public Class<?> getTargetClass() {
      return signature.targetClass;
    }
  }
}
