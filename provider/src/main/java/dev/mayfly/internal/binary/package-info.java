/** The {@code binary} codec: compact bytes for whatever the copier accepts. */
@NullMarked
package dev.mayfly.internal.binary;

import org.jspecify.annotations.NullMarked;
