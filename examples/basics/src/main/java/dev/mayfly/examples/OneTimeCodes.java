package dev.mayfly.examples;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import java.security.SecureRandom;
import java.time.Duration;
import javax.cache.CacheManager;
import javax.cache.Caching;

/** Six-digit codes that are good for a short time and for one attempt. */
public final class OneTimeCodes {
  private final SecureRandom random = new SecureRandom();
  private final MayflyCache<String, String> codes;
  private final Lifetime validity;

  OneTimeCodes(CacheManager manager, Duration validity) {
    var configuration = MayflyConfiguration.of(String.class, String.class).withEviction(false);
    this.codes = MayflyCache.of(manager.createCache("codes", configuration));
    this.validity = Lifetime.of(validity);
  }

  /** Returns a new code, which replaces the user's previous one. */
  String issue(String user) {
    String code = Integer.toString(random.nextInt(100_000, 1_000_000));
    codes.set(user, code, validity);
    return code;
  }

  /** A wrong attempt also uses the code up, so that nobody can try them all. */
  boolean redeem(String user, String attempt) {
    return attempt.equals(codes.getAndRemove(user));
  }

  public static void main(String[] args) {
    try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
      var codes = new OneTimeCodes(manager, Duration.ofMinutes(1));
      String code = codes.issue("ada");
      System.out.println("First use accepted: " + codes.redeem("ada", code));
      System.out.println("Second use accepted: " + codes.redeem("ada", code));
    }
  }
}
