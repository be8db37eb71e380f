/** Store by value: copies that equal a round trip through Java serialization. */
@NullMarked
package dev.mayfly.internal.copy;

import org.jspecify.annotations.NullMarked;
