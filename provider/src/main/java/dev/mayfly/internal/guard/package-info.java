/** Keeps caches from filling the heap, whether or not they have a bound. */
@NullMarked
package dev.mayfly.internal.guard;

import org.jspecify.annotations.NullMarked;
