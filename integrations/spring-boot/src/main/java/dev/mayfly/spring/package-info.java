/** Spring Boot auto-configuration, and Spring's cache abstraction on Mayfly's own commands. */
@NullMarked
package dev.mayfly.spring;

import org.jspecify.annotations.NullMarked;
