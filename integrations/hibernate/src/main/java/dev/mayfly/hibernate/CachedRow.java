package dev.mayfly.hibernate;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * An entity, a collection or a natural id's resolution, as a region stores it.
 *
 * @param state Hibernate's own form of it
 * @param version the value of its {@code @Version}, or of its owner's
 * @param since a moment after its last change in the database
 */
record CachedRow(Object state, @Nullable Object version, Moment since) implements Serializable {}
