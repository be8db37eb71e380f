/** Store by value: faithful copies of keys and values. */
@NullMarked
package dev.mayfly.internal.copy;

import org.jspecify.annotations.NullMarked;
