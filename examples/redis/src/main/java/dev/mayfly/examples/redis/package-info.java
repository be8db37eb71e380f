/** Two processes that share one rate limit through Redis. */
@NullMarked
package dev.mayfly.examples.redis;

import org.jspecify.annotations.NullMarked;
