package dev.mayfly.internal.classes;

/** How the instances of a class are taken apart and put together again. */
public enum Kind {
  /**
   * An immutable class of the JDK that has no parts: a string, a box, {@code BigDecimal}, {@code
   * UUID}, the values of {@code java.time}, {@code Class}, {@code Collections.emptyList()}.
   */
  VALUE,

  /** An enum, or the class of one of its constants. */
  ENUM,

  /**
   * A class of the JDK that can change but has no parts: an array of primitives, {@code Date},
   * {@code BitSet}, {@code StringBuilder}. See {@link ClassDescription#cloneOf}.
   */
  MUTABLE_VALUE,

  /** An array of references. */
  ARRAY,

  /** A collection, map, entry, wrapper or optional of the JDK. See {@link Container}. */
  CONTAINER,

  /**
   * A view that the JDK gives no way to rebuild, such as {@code subList}, or a database's large
   * object. See {@link ClassDescription#snapshotOf}.
   */
  VIEW,

  /** Built from its {@link ClassDescription#fields} by {@link ClassDescription#construct}. */
  RECORD,

  /**
   * A class whose {@link ClassDescription#fields} are its whole state, Serializable or not. It is
   * built by {@link ClassDescription#allocate}, setting the fields, and {@link
   * ClassDescription#finish}.
   */
  PLAIN,

  /**
   * A Serializable class that writes its own form ({@code writeObject}, {@code Externalizable},
   * {@code serialPersistentFields}), or whose module hides some of its fields.
   */
  SERIAL_FORM,

  /**
   * A resource, thread, class loader, proxy or lambda, or a class that neither reflection nor
   * serialization can read. See {@link ClassDescription#whyNotData}.
   */
  NOT_DATA
}
