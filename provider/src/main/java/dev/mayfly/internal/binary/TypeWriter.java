package dev.mayfly.internal.binary;

/** Writes the instances of one class, each as an item of the {@link Wire} format. */
interface TypeWriter {
  /** Passes on whatever a class's own code throws. */
  void write(Encoder encoder, Object value) throws Throwable;
}
