package dev.mayfly.internal.cache;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.time.Expiry;
import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import java.util.function.Function;
import javax.cache.CacheException;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.Duration;
import javax.cache.expiry.EternalExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.expiry.ModifiedExpiryPolicy;
import javax.cache.expiry.TouchedExpiryPolicy;
import org.jspecify.annotations.Nullable;

/**
 * Decides what an operation does to a deadline. The caller's lifetime comes first, then the
 * configured function, then the expiry policy.
 */
final class Lifetimes<K, V> {
  private static final System.Logger LOGGER = System.getLogger("dev.mayfly");
  private static final Set<Class<?>> CONSTANT_POLICIES =
      Set.of(
          EternalExpiryPolicy.class,
          CreatedExpiryPolicy.class,
          ModifiedExpiryPolicy.class,
          AccessedExpiryPolicy.class,
          TouchedExpiryPolicy.class);

  private final String cacheName;
  private final ExpiryPolicy policy;

  /** Null unless the policy has a {@code close} that must wait for its answers. */
  private final @Nullable Callbacks callbacks;

  private final @Nullable BiFunction<? super K, ? super V, Lifetime> function;

  // A built-in policy's answers. Any other policy is asked each time, and only what applies.
  private final @Nullable Expiry onCreate;
  private final @Nullable Expiry onUpdate;
  private final @Nullable Expiry onAccess;

  private final double jitter;

  private volatile boolean warned;

  Lifetimes(
      String cacheName,
      ExpiryPolicy policy,
      Callbacks callbacks,
      MayflyConfiguration<K, V> configuration) {
    this.cacheName = cacheName;
    this.policy = policy;
    this.callbacks = policy instanceof AutoCloseable ? callbacks : null;
    function = configuration.getLifetime().orElse(null);
    jitter = configuration.getJitter();
    boolean constant = CONSTANT_POLICIES.contains(policy.getClass());
    onCreate = constant ? ask(ExpiryPolicy::getExpiryForCreation) : null;
    onUpdate = constant ? ask(ExpiryPolicy::getExpiryForUpdate) : null;
    onAccess = constant ? ask(ExpiryPolicy::getExpiryForAccess) : null;
  }

  boolean variesByEntry() {
    return function != null || jitter > 0;
  }

  /** Returns the lifetime of one write, which is still {@code CONFIGURED} if the policy decides. */
  Expiry choose(K key, V value, Lifetime requested) {
    if (requested != Lifetime.DEFAULT || function == null) {
      return (Expiry) requested;
    }
    try {
      Lifetime chosen = function.apply(key, value);
      return chosen == null ? Expiry.CONFIGURED : jittered((Expiry) chosen);
    } catch (Exception e) {
      throw new CacheException(
          "The lifetime function of cache '%s' threw, so nothing was stored.".formatted(cacheName),
          e);
    }
  }

  /** Whether a write can be handed to the store before knowing if it creates or updates. */
  boolean isSimple(Expiry chosen) {
    if (chosen.kind() != Expiry.Kind.CONFIGURED) {
      return !chosen.mayBePast();
    }
    return onCreate != null && onUpdate != null && !onCreate.mayBePast() && !onUpdate.mayBePast();
  }

  Expiry onCreate(Expiry chosen) {
    if (chosen.kind() != Expiry.Kind.CONFIGURED) {
      return chosen;
    }
    return jittered(onCreate != null ? onCreate : ask(ExpiryPolicy::getExpiryForCreation));
  }

  Expiry onUpdate(Expiry chosen) {
    if (chosen.kind() != Expiry.Kind.CONFIGURED) {
      return chosen;
    }
    return jittered(onUpdate != null ? onUpdate : ask(ExpiryPolicy::getExpiryForUpdate));
  }

  /**
   * A refresh starts a lifetime as a creation does. But where the policy gives none, a deadline
   * that a caller chose stays.
   */
  Expiry onRefresh(Expiry chosen) {
    Expiry fresh = onCreate(chosen);
    return fresh.explicit() || fresh.needsClock() ? fresh : Expiry.KEEP;
  }

  /**
   * Shortens a configured lifetime at random, so that entries made together do not die together.
   */
  Expiry jittered(Expiry expiry) {
    if (jitter == 0 || expiry.kind() != Expiry.Kind.AFTER) {
      return expiry;
    }
    long cut = (long) (expiry.millis() * jitter * ThreadLocalRandom.current().nextDouble());
    return new Expiry(Expiry.Kind.AFTER, expiry.millis() - cut, expiry.explicit());
  }

  Lifetime jittered(Lifetime lifetime) {
    Expiry shorter = jittered((Expiry) lifetime);
    return shorter.equals(lifetime)
        ? lifetime
        : Lifetime.of(java.time.Duration.ofMillis(shorter.millis()));
  }

  Expiry onAccess() {
    return onAccess != null ? onAccess : ask(ExpiryPolicy::getExpiryForAccess);
  }

  /** Returns what every access does, or null if the policy has to be asked after each hit. */
  @Nullable Expiry onEveryAccess() {
    return onAccess;
  }

  private Expiry ask(Function<ExpiryPolicy, @Nullable Duration> question) {
    if (callbacks != null && !callbacks.enter()) {
      throw CacheLifecycle.closed(cacheName);
    }
    Duration duration;
    try {
      duration = question.apply(policy);
    } catch (Exception e) {
      // JCache says that the call goes on, with a default of the provider's choosing.
      if (!warned) {
        warned = true;
        LOGGER.log(
            Level.WARNING,
            "The expiry policy of cache '%s' threw. When it does, an existing entry keeps its deadline and a new one gets none."
                .formatted(cacheName),
            e);
      }
      return Expiry.KEEP;
    } finally {
      if (callbacks != null) {
        callbacks.exit();
      }
    }
    if (duration == null) {
      return Expiry.KEEP;
    }
    return duration.isEternal()
        ? Expiry.NEVER
        : Expiry.afterMillis(duration.getTimeUnit().toMillis(duration.getDurationAmount()));
  }
}
