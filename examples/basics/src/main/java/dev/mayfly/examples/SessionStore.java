package dev.mayfly.examples;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import javax.cache.CacheManager;
import javax.cache.Caching;

/** Sessions that end when they have not been used for a while. */
public final class SessionStore {
  private final MayflyCache<String, String> users;
  private final Lifetime idle;

  SessionStore(CacheManager manager, Duration idle) {
    var configuration = MayflyConfiguration.of(String.class, String.class).withEviction(false);
    this.users = MayflyCache.of(manager.createCache("sessions", configuration));
    this.idle = Lifetime.of(idle);
  }

  String logIn(String user) {
    String session = UUID.randomUUID().toString();
    users.set(session, user, idle);
    return session;
  }

  /** Returns the session's user, and starts its idle time again. */
  Optional<String> user(String session) {
    return Optional.ofNullable(users.getAndExpire(session, idle));
  }

  void logOut(String session) {
    users.remove(session);
  }

  public static void main(String[] args) {
    try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
      var sessions = new SessionStore(manager, Duration.ofMinutes(30));
      String session = sessions.logIn("ada");
      System.out.println("Logged in: " + sessions.user(session).orElse("nobody"));
      sessions.logOut(session);
      System.out.println("Logged in: " + sessions.user(session).orElse("nobody"));
    }
  }
}
