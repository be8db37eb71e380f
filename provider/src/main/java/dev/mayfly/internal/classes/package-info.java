/** One description of each class, for all that walks over users' objects. */
@NullMarked
package dev.mayfly.internal.classes;

import org.jspecify.annotations.NullMarked;
