package dev.mayfly.internal.option;

import javax.cache.configuration.Factory;

/** A factory that stands for a class which a setting names. */
public interface NamedFactory<T> extends Factory<T> {
  Class<?> type();
}
