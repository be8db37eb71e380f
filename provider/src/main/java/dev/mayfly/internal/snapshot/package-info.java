/** Saves a heap cache to a file when it closes, and loads it when it next opens. */
@NullMarked
package dev.mayfly.internal.snapshot;

import org.jspecify.annotations.NullMarked;
