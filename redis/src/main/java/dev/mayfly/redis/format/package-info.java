/** How keys and values look on a server. docs/redis.md describes it, and LayoutTest pins it. */
@NullMarked
package dev.mayfly.redis.format;

import org.jspecify.annotations.NullMarked;
