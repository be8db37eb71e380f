/** The store on Redis or Valkey. Its scripts are resources of this package. */
@NullMarked
package dev.mayfly.redis.store;

import org.jspecify.annotations.NullMarked;
