/** Small programs that use Mayfly. Each class has a {@code main} method. */
@NullMarked
package dev.mayfly.examples;

import org.jspecify.annotations.NullMarked;
