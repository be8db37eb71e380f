package dev.mayfly.spring;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Like {@code @ConditionalOnClass}, for a type with one name in Boot 3 and another in Boot 4. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Conditional(ConditionalOnBootType.IsPresent.class)
@interface ConditionalOnBootType {
  BootType value();

  final class IsPresent implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata bean) {
      var annotation = bean.getAnnotations().get(ConditionalOnBootType.class);
      return annotation.getEnum("value", BootType.class).find().isPresent();
    }
  }
}
