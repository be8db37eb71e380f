/** JCache's rules, each written once over the store interface. */
@NullMarked
package dev.mayfly.internal.cache;

import org.jspecify.annotations.NullMarked;
