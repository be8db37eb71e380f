package dev.mayfly.examples;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.MayflyEntry;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import javax.cache.CacheManager;
import javax.cache.Caching;

/** Named locks that free themselves when their owner stops renewing them. */
public final class LeaseLock {
  private final MayflyCache<String, UUID> owners;
  private final Lifetime lease;

  LeaseLock(CacheManager manager, Duration lease) {
    var configuration = MayflyConfiguration.of(String.class, UUID.class).withEviction(false);
    this.owners = MayflyCache.of(manager.createCache("locks", configuration));
    this.lease = Lifetime.of(lease);
  }

  /** Returns the token that proves ownership, or empty if the lock is taken. */
  Optional<UUID> tryAcquire(String name) {
    UUID token = UUID.randomUUID();
    return owners.setIfAbsent(name, token, lease) ? Optional.of(token) : Optional.empty();
  }

  boolean renew(String name, UUID token) {
    return owners.invoke(
        name,
        (entry, arguments) -> {
          boolean owned = token.equals(entry.getValue());
          if (owned) {
            entry.unwrap(MayflyEntry.class).setLifetime(lease);
          }
          return owned;
        });
  }

  boolean release(String name, UUID token) {
    return owners.remove(name, token);
  }

  public static void main(String[] args) {
    try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
      var locks = new LeaseLock(manager, Duration.ofMinutes(1));
      UUID token = locks.tryAcquire("report").orElseThrow();
      System.out.println("A rival acquires: " + locks.tryAcquire("report").isPresent());
      System.out.println("A rival releases: " + locks.release("report", UUID.randomUUID()));
      System.out.println("The owner renews: " + locks.renew("report", token));
      System.out.println("The owner releases: " + locks.release("report", token));
    }
  }
}
