/** What Mayfly adds to JCache: Redis's expiry commands, bounds and statistics. */
@NullMarked
package dev.mayfly;

import org.jspecify.annotations.NullMarked;
