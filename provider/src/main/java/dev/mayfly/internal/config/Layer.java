package dev.mayfly.internal.config;

import java.io.Serializable;

/**
 * The code's configuration as one layer among those of the files. It shows this package which
 * options the code left open, without making that part of the public API.
 *
 * @param <C> the configuration's own type
 */
public abstract class Layer<C> implements Serializable {
  private static final long serialVersionUID = 1;

  protected final Choices choices;

  protected Layer(Choices choices) {
    this.choices = choices;
  }

  /** Returns a configuration of the same type that holds other choices. */
  protected abstract C holding(Choices choices);
}
