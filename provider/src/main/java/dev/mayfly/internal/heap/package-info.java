/** The store on the Java heap: table, deadlines, sampler and eviction. */
@NullMarked
package dev.mayfly.internal.heap;

import org.jspecify.annotations.NullMarked;
