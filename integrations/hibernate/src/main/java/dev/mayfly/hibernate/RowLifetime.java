package dev.mayfly.hibernate;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyConfiguration;
import java.time.Duration;
import javax.cache.expiry.ExpiryPolicy;

/**
 * What a region's expiry means for its rows.
 *
 * @param replacing gives a row that replaces a tombstone the life of a new entry
 * @param rememberedNanos how long a change surely leaves a tombstone or a newer row behind
 */
record RowLifetime(Lifetime replacing, long rememberedNanos) {
  static RowLifetime of(MayflyConfiguration<?, ?> configuration) {
    ExpiryPolicy policy = configuration.getExpiryPolicyFactory().create();
    javax.cache.expiry.Duration created = policy.getExpiryForCreation();
    Lifetime fresh = Lifetime.FOREVER;
    long rememberedMillis = RowCache.TOMBSTONE_LIFETIME.toMillis();
    if (created != null && !created.isEternal()) {
      long millis = Math.max(1, created.getTimeUnit().toMillis(created.getDurationAmount()));
      fresh = Lifetime.of(Duration.ofMillis(millis));
      rememberedMillis =
          Math.min(rememberedMillis, (long) (millis * (1 - configuration.getJitter())));
    }
    // A policy that lets an update keep its deadline would leave the row the tombstone's.
    return new RowLifetime(
        policy.getExpiryForUpdate() == null ? fresh : Lifetime.DEFAULT,
        Duration.ofMillis(rememberedMillis).toNanos());
  }
}
