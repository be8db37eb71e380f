/** The service through which the public entry point reaches the engine without depending on it. */
@NullMarked
package dev.mayfly.internal.spi;

import org.jspecify.annotations.NullMarked;
