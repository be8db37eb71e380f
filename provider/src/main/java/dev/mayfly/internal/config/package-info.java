/** Reads a manager's settings, and works out each cache's configuration from them. */
@NullMarked
package dev.mayfly.internal.config;

import org.jspecify.annotations.NullMarked;
