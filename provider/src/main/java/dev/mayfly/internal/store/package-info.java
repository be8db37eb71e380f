/** The contract between a cache and the store that holds its entries. */
@NullMarked
package dev.mayfly.internal.store;

import org.jspecify.annotations.NullMarked;
