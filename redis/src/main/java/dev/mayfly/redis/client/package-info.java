/**
 * Gets requests to the right server within a time-out, and knows nothing of caches.
 *
 * <p>Lettuce makes the connections, speaks the protocol and pipelines. Two of its features are left
 * unused:
 *
 * <ul>
 *   <li>Its reconnection sends every unanswered command again, which would apply a write twice.
 *       {@code replayFilter} (true means "drop") does not prevent that: it is asked only about
 *       commands that never reached the socket.
 *   <li>Its cluster client needs {@code INFO} and {@code CLUSTER NODES}, which the documented ACL
 *       rule does not grant, and its Sentinel client stays with an old primary that still answers.
 *       So {@link dev.mayfly.redis.client.Topology} finds the primaries, as the breakers, scans and
 *       tracking must know them anyway.
 * </ul>
 *
 * <p>A request goes from {@code Client} to the manager's one I/O thread, where a {@code Batch}
 * keeps its deadline, an {@code Exchange} decides on retries, and a {@code Primary} writes it to
 * its {@code Connection}. Those four are confined to that thread, and need no locks.
 */
@NullMarked
package dev.mayfly.redis.client;

import org.jspecify.annotations.NullMarked;
