package dev.mayfly.spring;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import javax.cache.CacheException;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.util.CollectionUtils;
import org.springframework.util.ObjectUtils;

/** The tags that {@link CacheTags} or {@link InvalidateTags} gives a call. */
final class TagRule {
  private final String place;
  private final List<MethodExpression> expressions;

  TagRule(String[] texts, MethodSignature signature, String place) {
    this.place = place;
    expressions =
        Stream.of(texts).map(text -> MethodExpression.checked(text, signature, place)).toList();
  }

  /** Returns the tags, or throws a {@link CacheException} if an expression fails. */
  List<String> apply(
      MethodInvocation invocation, Collection<? extends Cache> caches, @Nullable Object result) {
    List<String> tags = new ArrayList<>(expressions.size());
    for (MethodExpression expression : expressions) {
      try {
        add(expression.evaluate(invocation, caches, result), tags);
      } catch (RuntimeException e) {
        throw expression.failure(place, e);
      }
    }
    return tags;
  }

  private static void add(@Nullable Object value, List<String> tags) {
    if (value instanceof Collection<?> several) {
      several.forEach(item -> add(item, tags));
    } else if (ObjectUtils.isArray(value)) {
      add(CollectionUtils.arrayToList(value), tags);
    } else if (value != null) {
      tags.add(value.toString());
    }
  }
}
