package dev.mayfly.spring;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;

/** A method of one bean class, as the expressions in its annotations see it. */
final class MethodSignature {
  final Method method;
  final Class<?> targetClass;
  final ConfigurableBeanFactory beans;

  /** The parts of an {@link ExpressionContext} that no call changes. */
  final StandardEvaluationContext shared = new StandardEvaluationContext();

  private final Method implementation;
  private final Map<String, Integer> positions = new HashMap<>();

  MethodSignature(Method called, Class<?> targetClass, ConfigurableBeanFactory beans) {
    this.targetClass = targetClass;
    this.beans = beans;
    method = BridgeMethodResolver.findBridgedMethod(called);
    implementation =
        Proxy.isProxyClass(targetClass)
            ? method
            : AopUtils.getMostSpecificMethod(called, targetClass);
    shared.setBeanResolver(new BeanFactoryResolver(beans));
    shared.setTypeLocator(new StandardTypeLocator(beans.getBeanClassLoader()));

    @Nullable String[] names =
        new DefaultParameterNameDiscoverer().getParameterNames(implementation);
    for (int i = 0; i < (names == null ? method.getParameterCount() : names.length); i++) {
      positions.put("a" + i, i);
      positions.put("p" + i, i);
      if (names != null && names[i] != null) {
        positions.put(names[i], i);
      }
    }
  }

  /** Finds an annotation on the method or on one that it overrides. */
  <A extends Annotation> @Nullable A find(Class<A> type) {
    A own = AnnotatedElementUtils.findMergedAnnotation(implementation, type);
    return own != null ? own : AnnotatedElementUtils.findMergedAnnotation(method, type);
  }

  boolean hasParameter(String name) {
    return positions.containsKey(name);
  }

  /** Returns the arguments as Spring's caching gives them out, with variable ones spread. */
  @Nullable Object[] arguments(MethodInvocation invocation) {
    @Nullable Object[] given = invocation.getArguments();
    if (!method.isVarArgs()) {
      return given;
    }
    int fixed = given.length - 1;
    Object[] rest = ObjectUtils.toObjectArray(given[fixed]);
    @Nullable Object[] spread = Arrays.copyOf(given, fixed + rest.length);
    System.arraycopy(rest, 0, spread, fixed, rest.length);
    return spread;
  }

  /** Returns a parameter's value. As in Spring, a single variable argument is not an array. */
  @Nullable Object argument(String name, MethodInvocation invocation) {
    Integer position = positions.get(name);
    @Nullable Object[] arguments = arguments(invocation);
    if (position == null || position >= arguments.length) {
      return null;
    }
    int last = method.getParameterCount() - 1;
    return position == last && arguments.length > last + 1
        ? Arrays.copyOfRange(arguments, last, arguments.length)
        : arguments[position];
  }

  /** Returns where an annotation stands, for a message. */
  String placeOf(Class<? extends Annotation> annotation) {
    return "@%s on %s"
        .formatted(annotation.getSimpleName(), ClassUtils.getQualifiedMethodName(implementation));
  }
}
