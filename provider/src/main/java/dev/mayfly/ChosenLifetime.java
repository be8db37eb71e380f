package dev.mayfly;

import dev.mayfly.internal.time.Expiry;

/** The one kind of {@link Lifetime}. A cache applies it as the {@link Expiry} that it is. */
final class ChosenLifetime extends Expiry implements Lifetime {
  ChosenLifetime(Expiry expiry) {
    super(expiry.kind(), expiry.millis(), expiry.explicit());
  }
}
