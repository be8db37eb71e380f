/**
 * Keeps the heap caches of several instances from serving what one of them has outdated.
 *
 * <p>A {@code BroadcastStore} turns its cache's changes into {@code Invalidation}s in an {@code
 * Outbox}. The manager's one {@code Broadcaster} appends them to the namespace's {@code
 * BroadcastLog}, and gives what others have appended to the stores.
 *
 * <p>Pub/Sub would be one round trip shorter, but forgets a message that finds a subscriber away,
 * and tells nobody. A reader of a log catches up, or knows that it cannot.
 */
@NullMarked
package dev.mayfly.redis.broadcast;

import org.jspecify.annotations.NullMarked;
