package dev.mayfly.internal.binary;

/** A type that a codec has come to write, and whose descriptor a message has to carry. */
final class Declared {
  /** Counts from 0 within one codec. */
  final int serial;

  final byte[] descriptor;

  /** Whether a value that holds this type has been read back. */
  volatile boolean proven;

  Declared(int serial, Descriptor descriptor) {
    this.serial = serial;
    this.descriptor = descriptor.toBytes();
  }
}
