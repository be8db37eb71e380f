package dev.mayfly.spring;

import java.util.Collection;
import java.util.Set;
import javax.cache.CacheException;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.cache.Cache;
import org.springframework.core.NativeDetector;
import org.springframework.expression.ParseException;
import org.springframework.expression.TypedValue;
import org.springframework.expression.common.ExpressionUtils;
import org.springframework.expression.spel.SpelCompilerMode;
import org.springframework.expression.spel.SpelEvaluationException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.SpelParserConfiguration;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/**
 * A SpEL expression in an annotation, parsed once. Spring compiles it when it has run often, and
 * goes back to interpreting it if the types that it meets change.
 */
final class MethodExpression {
  private static final Set<String> BUILT_IN = Set.of("root", "this", ExpressionContext.RESULT);

  private final MethodSignature signature;
  private final SpelExpression expression;

  @SuppressWarnings("deprecation") // Spring 6.2 has no builder.
  MethodExpression(String text, MethodSignature signature) {
    this.signature = signature;
    var settings =
        new SpelParserConfiguration(
            NativeDetector.inNativeImage() ? SpelCompilerMode.OFF : SpelCompilerMode.MIXED,
            signature.beans.getBeanClassLoader());
    expression = new SpelExpressionParser(settings).parseRaw(text);
  }

  /** Parses an expression in one of Mayfly's annotations, which may name no unknown variable. */
  static MethodExpression checked(String text, MethodSignature signature, String place) {
    MethodExpression parsed;
    try {
      parsed = new MethodExpression(text, signature);
    } catch (ParseException | IllegalArgumentException | IllegalStateException e) {
      throw new CacheException(
          "%s: \"%s\" is not an expression. %s".formatted(place, text, e.getMessage()), e);
    }
    SpelNode tree = parsed.expression.getAST();
    if (tree instanceof PropertyOrFieldReference word
        && BeanUtils.getPropertyDescriptor(ExpressionContext.Root.class, word.getName()) == null) {
      throw new CacheException(
          "%s: %s means nothing by itself. Write '%2$s' for that text, or #%2$s for a parameter."
              .formatted(place, text));
    }
    parsed.requireKnownVariables(tree, place);
    return parsed;
  }

  private void requireKnownVariables(SpelNode node, String place) {
    if (node instanceof VariableReference) {
      String name = node.toStringAST().substring(1);
      if (!BUILT_IN.contains(name) && !signature.hasParameter(name)) {
        throw new CacheException(
            "%s: the method has no parameter #%s. Check the spelling, and compile with -parameters or write #p0, #p1 and so on."
                .formatted(place, name));
      }
    }
    for (int i = 0; i < node.getChildCount(); i++) {
      requireKnownVariables(node.getChild(i), place);
    }
  }

  @Nullable Object evaluate(
      MethodInvocation invocation, Collection<? extends Cache> caches, @Nullable Object result) {
    return expression.getValue(new ExpressionContext(signature, invocation, caches, result));
  }

  boolean holds(
      MethodInvocation invocation, Collection<? extends Cache> caches, @Nullable Object result) {
    Object value = evaluate(invocation, caches, result);
    return value instanceof Boolean known
        ? known
        : Boolean.TRUE.equals(
            ExpressionUtils.convertTypedValue(
                signature.shared, new TypedValue(value), Boolean.class));
  }

  /** Describes a failure of an evaluation, without the values that its message may show. */
  CacheException failure(String place, RuntimeException cause) {
    String reason =
        cause instanceof SpelEvaluationException spel
            ? spel.getMessageCode().name()
            : cause.getClass().getName();
    return new CacheException(
        "%s: \"%s\" failed with %s. If the result can be null, write #result?.name."
            .formatted(place, expression.getExpressionString(), reason));
  }
}
