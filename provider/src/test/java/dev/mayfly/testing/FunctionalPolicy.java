package dev.mayfly.testing;

import java.util.function.Function;
import javax.cache.expiry.Duration;
import javax.cache.expiry.ExpiryPolicy;

/** A policy that passes "create", "update" or "access" to a function and returns its answer. */
public record FunctionalPolicy(Function<String, Duration> answers) implements ExpiryPolicy {
  @Override
  public Duration getExpiryForCreation() {
    return answers.apply("create");
  }

  @Override
  public Duration getExpiryForUpdate() {
    return answers.apply("update");
  }

  @Override
  public Duration getExpiryForAccess() {
    return answers.apply("access");
  }
}
