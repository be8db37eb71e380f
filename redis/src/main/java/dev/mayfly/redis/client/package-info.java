/**
 * Gets requests to the right server within a time-out, and knows nothing of caches.
 *
 * <p>Jedis speaks the protocol. Routing is ours, because its own clients send a command again after
 * a lost reply, which would apply a write twice, and bound each attempt but not the whole call.
 */
@NullMarked
package dev.mayfly.redis.client;

import org.jspecify.annotations.NullMarked;
