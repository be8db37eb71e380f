/** Hibernate's second-level cache and query cache on Mayfly. */
@NullMarked
package dev.mayfly.hibernate;

import org.jspecify.annotations.NullMarked;
