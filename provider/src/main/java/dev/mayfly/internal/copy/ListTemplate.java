package dev.mayfly.internal.copy;

import org.jspecify.annotations.Nullable;

/**
 * A shortcut for the commonest large value, an {@code ArrayList} of objects of one class. It holds
 * what an {@link ObjectTemplate} for each would.
 */
final class ListTemplate extends Template {
  private final FieldCopier copier;
  private final Object[] prototypes;
  private final @Nullable Template @Nullable [] @Nullable [] children;

  ListTemplate(
      FieldCopier copier,
      Object[] prototypes,
      @Nullable Template @Nullable [] @Nullable [] children) {
    this.copier = copier;
    this.prototypes = prototypes;
    this.children = children;
  }

  @Override
  Object create(@Nullable Object[] slots) {
    return copier.createAll(prototypes, children, slots);
  }
}
