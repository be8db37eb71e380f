package dev.mayfly.redis.store;

import dev.mayfly.redis.client.Replies;
import org.jspecify.annotations.Nullable;

/** A place in a stream. */
record EventId(long millis, long serial) {
  static EventId parse(@Nullable Object reply) {
    String[] parts = Replies.text(reply).split("-", 2);
    return new EventId(Long.parseLong(parts[0]), Long.parseLong(parts[1]));
  }

  boolean isAfter(EventId other) {
    return millis != other.millis ? millis > other.millis : serial > other.serial;
  }

  @Override
  public String toString() {
    return millis + "-" + serial;
  }
}
