/** Deadlines as numbers. The public API and the stores both stand on this package. */
@NullMarked
package dev.mayfly.internal.time;

import org.jspecify.annotations.NullMarked;
