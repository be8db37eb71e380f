package com.shop;

import java.io.Serializable;
import java.util.Arrays;

/** A key as JHipster's generator makes them: it compares arguments that it does not serialize. */
public final class MethodKey implements Serializable {
  private static final long serialVersionUID = 1L;

  private final String method;
  private final transient Object[] arguments;
  private final int hash;

  public MethodKey(String method, Object... arguments) {
    this.method = method;
    this.arguments = arguments;
    hash = 31 * method.hashCode() + Arrays.deepHashCode(arguments);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof MethodKey key
        && method.equals(key.method)
        && Arrays.deepEquals(arguments, key.arguments);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
