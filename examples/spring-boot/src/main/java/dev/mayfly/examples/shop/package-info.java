/** A Spring Boot and Hibernate application on the Mayfly starter. */
@NullMarked
package dev.mayfly.examples.shop;

import org.jspecify.annotations.NullMarked;
