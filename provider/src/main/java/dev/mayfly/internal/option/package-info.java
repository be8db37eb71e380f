/**
 * The options of a cache, and what one layer of settings has chosen for them. Both the public
 * configuration and the readers of files build on this package, so it knows neither.
 */
@NullMarked
package dev.mayfly.internal.option;

import org.jspecify.annotations.NullMarked;
