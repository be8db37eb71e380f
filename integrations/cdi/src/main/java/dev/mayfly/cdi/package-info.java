/** A portable extension that makes the JCache annotations work on CDI beans. */
@NullMarked
package dev.mayfly.cdi;

import org.jspecify.annotations.NullMarked;
