/** A small Spring Boot and Hibernate application that finds Mayfly through JCache alone. */
@NullMarked
package dev.mayfly.compatibility;

import org.jspecify.annotations.NullMarked;
