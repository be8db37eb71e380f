package dev.mayfly.internal.binary;

import org.jspecify.annotations.Nullable;

/** Reads what follows one code of the {@link Wire} format. */
interface TypeReader {
  /** Passes on whatever a class's own code throws. */
  @Nullable Object read(Decoder decoder) throws Throwable;
}
