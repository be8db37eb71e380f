package dev.mayfly.spring;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/** What a cached method's annotations say, worked out once. */
final class MethodPlan {
  final MethodSignature signature;

  /** Empty under JCache's annotations, and under an interceptor of the application's own. */
  final List<PlannedOperation> operations;

  final LifetimeRule lifetime;
  final @Nullable TagRule tags;

  /** Null if the method gives its result by returning it. */
  final @Nullable AsyncType asyncType;

  private final boolean unwrapsOptional;

  /** Plans a method under Spring's annotations. */
  MethodPlan(MethodSignature signature, List<PlannedOperation> operations) {
    this(signature, operations, /* jcache= */ false);
  }

  /** Plans a method under JCache's annotations, which cache whatever it returns. */
  MethodPlan(MethodSignature signature) {
    this(signature, List.of(), /* jcache= */ true);
  }

  private MethodPlan(MethodSignature signature, List<PlannedOperation> operations, boolean jcache) {
    this.signature = signature;
    this.operations = operations;
    lifetime = LifetimeRule.of(signature);
    CacheTags tagged = signature.find(CacheTags.class);
    tags =
        tagged == null
            ? null
            : new TagRule(tagged.value(), signature, signature.placeOf(CacheTags.class));
    asyncType = jcache ? null : AsyncType.of(signature.method);
    unwrapsOptional = !jcache;
  }

  /** Whether its entries get a lifetime or tags from annotations. */
  boolean describesEntries() {
    return lifetime != LifetimeRule.DEFAULT || tags != null;
  }

  /** Whether a cached value, however old, can stand for a run of the method. */
  boolean onlyReads() {
    return operations.stream().allMatch(PlannedOperation::reads);
  }

  /** Returns what is cached for a method that has returned this. */
  @Nullable Object unwrap(@Nullable Object returned) {
    return unwrapsOptional ? ObjectUtils.unwrapOptional(returned) : returned;
  }

  /** Returns what the method's caller gets for a cached value. */
  @Nullable Object wrap(@Nullable Object cached) {
    return unwrapsOptional
            && signature.method.getReturnType() == Optional.class
            && !(cached instanceof Optional)
        ? Optional.ofNullable(cached)
        : cached;
  }
}
