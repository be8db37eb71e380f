package dev.mayfly.redis.store;

import dev.mayfly.redis.client.Replies;
import dev.mayfly.redis.format.Format;
import java.lang.System.Logger.Level;
import java.util.List;
import javax.cache.CacheException;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/**
 * An event as entry.lua logs it.
 *
 * @param sequence counts a bucket's events, so that a gap shows a loss
 * @param origin the token of the claim that caused it, or empty
 * @param key null if this JVM cannot read it
 */
record LoggedEvent<K>(
    EventId id,
    long sequence,
    EventType type,
    String name,
    String origin,
    @Nullable K key,
    @Nullable Object oldValue,
    @Nullable Object value) {

  private static final System.Logger LOG = System.getLogger("dev.mayfly");

  /** Reads one item of a reply to {@code XRANGE}. This runs users' deserialization hooks. */
  static <K> LoggedEvent<K> parse(Object item, Format<K, ?> format) {
    List<?> fields = Replies.list(Replies.list(item).get(1));
    String name = Replies.text(fields.get(5));
    byte[] old = (byte[]) fields.get(9);
    byte[] current = (byte[]) fields.get(11);
    return new LoggedEvent<>(
        EventId.parse(Replies.list(item).get(0)),
        Replies.number(fields.get(1)),
        EventType.valueOf(Replies.text(fields.get(3))),
        name,
        Replies.text(fields.get(7)),
        keyOf(name, current.length > 0 ? current : old, format),
        old.length > 0 ? format.unread(old) : null,
        current.length > 0 ? format.unread(current) : null);
  }

  private static <K> @Nullable K keyOf(String name, byte[] record, Format<K, ?> format) {
    try {
      return format.keyOf(name, record);
    } catch (CacheException e) {
      LOG.log(Level.WARNING, e.getMessage() + " Its listeners have missed an event.");
      return null;
    }
  }
}
