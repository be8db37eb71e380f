package dev.mayfly.redis.client;

import io.lettuce.core.protocol.CommandType;
import java.net.PasswordAuthentication;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A user and a password. A null password means that the server wants none. */
record Login(String user, @Nullable String password) {
  static Login of(@Nullable String user, @Nullable String password) {
    return new Login(user == null || user.isEmpty() ? "default" : user, password);
  }

  /** Asks the application, which may block. */
  static Login from(Supplier<PasswordAuthentication> credentials) {
    try {
      PasswordAuthentication given = credentials.get();
      return of(given.getUserName(), new String(given.getPassword()));
    } catch (RuntimeException e) {
      throw Fault.noCredentials(e);
    }
  }

  /** Returns the command that logs an open connection in. */
  Request request() {
    return Request.keyless(CommandType.AUTH, user, Objects.toString(password, ""));
  }

  @Override
  public String toString() {
    return user;
  }
}
