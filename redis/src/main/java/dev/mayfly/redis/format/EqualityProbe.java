package dev.mayfly.redis.format;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.FieldDescription;
import dev.mayfly.internal.classes.Kind;
import dev.mayfly.redis.format.KeyFields.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Asks a key's own {@code equals} which parts of one object in it count. */
final class EqualityProbe {
  /*
   * Fields are not equality: an entity's equals reads only its id, and a key may cache its hash or
   * keep its parameters in a transient field. So the probe reduces an object as delta debugging
   * reduces a test case. It tries a simpler value in each field of a copy, and keeps that value if
   * the key still equals the copy. What is left is the canonical form, and gives the name.
   *
   * Unequal keys cannot share a name, since each equals its canonical form and a name spells that
   * form out. Equal keys meet wherever equals ignores a field, or what Variants.FOLDS removes. Any
   * other looseness that the probe notices is a reason to refuse the key.
   *
   * Nothing is remembered between keys. What equals reads can differ between instances of a class,
   * and a name must not depend on which of them a JVM met first. Each trial gets a new copy, or a
   * field that equals fills lazily would hide the next change. KeysTest and RandomKeysTest hold
   * all this to what a HashMap does.
   */

  /** Arrays that are nested deeper are rare, and a cycle of them must not be copied for ever. */
  private static final int REPLICA_DEPTH = 4;

  private final KeyFields fields;
  private final Object original;
  private final Predicate<Object> keepsKeyEqual;
  private final @Nullable Object[] values;
  private final List<Slot> countingTransients = new ArrayList<>(0);
  private boolean ignoresSomething;

  private EqualityProbe(KeyFields fields, Object original, Predicate<Object> keepsKeyEqual) {
    this.fields = fields;
    this.original = original;
    this.keepsKeyEqual = keepsKeyEqual;
    values = new Object[fields.description.fields().size()];
  }

  /**
   * Returns a probe, or null if no copy will do in place of the original.
   *
   * @param fields of the original's class, or of a superclass
   * @param keepsKeyEqual whether the key stays equal with this object in place of the original
   */
  static @Nullable EqualityProbe of(
      KeyFields fields, Object original, Predicate<Object> keepsKeyEqual) {
    var probe = new EqualityProbe(fields, original, keepsKeyEqual);
    probe.read();
    if (!holds(() -> keepsKeyEqual.test(probe.copyOf(probe.values)))) {
      return null;
    }
    probe.read(); // That call of equals may have filled a field.
    return probe;
  }

  /** Runs a trial. A copy with odd values may well make a constructor or an equals throw. */
  static boolean holds(BooleanSupplier trial) {
    try {
      return trial.getAsBoolean();
    } catch (RuntimeException | AssertionError | StackOverflowError e) {
      return false;
    }
  }

  KeyFields fields() {
    return fields;
  }

  /**
   * Reduces the fields to their canonical values.
   *
   * @throws UnnameableKey if keys with different canonical forms would still be equal
   */
  void reduce() {
    // First, so that a cache is given up rather than the field that it is filled from.
    fields.transients.forEach(this::reduceTransient);
    fields.persistent.forEach(this::reducePersistent);
    // A hash that is worked out again on reading is no part of a name, if all its inputs are.
    ClassDescription type = fields.description;
    if (type.kind() == Kind.PLAIN && type.hasReadObject() && !ignoresSomething) {
      countingTransients.removeIf(Slot::mayBeHash);
    }
    requireFixedPlaces();
  }

  @Nullable Object valueOf(Slot slot) {
    return values[slot.index()];
  }

  /** The transient fields that {@code equals} reads. */
  List<Slot> countingTransients() {
    return countingTransients;
  }

  /** Whether {@code equals} ignores a field that is not transient, or a difference in one. */
  boolean ignoresSomething() {
    return ignoresSomething;
  }

  /** Whether the key stays equal if the field holds this value. */
  boolean accepts(Slot slot, @Nullable Object value) {
    @Nullable Object[] changed = values.clone();
    changed[slot.index()] = value;
    return holds(
        () -> {
          Object copy = copyOf(changed);
          // A record's constructor may have put the value right.
          return Objects.deepEquals(value, slot.field().get(copy)) && keepsKeyEqual.test(copy);
        });
  }

  private void reduceTransient(Slot slot) {
    Object value = valueOf(slot);
    boolean ignored =
        Objects.equals(slot.zero(), value)
            ? slot.sample() == null || accepts(slot, slot.sample())
            : adopts(slot, slot.zero());
    if (!ignored) {
      countingTransients.add(slot);
      refine(slot);
    }
  }

  private void reducePersistent(Slot slot) {
    Object value = valueOf(slot);
    if (value == null || Objects.equals(slot.zero(), value)) {
      ignoresSomething =
          ignoresSomething || (slot.sample() != null && accepts(slot, slot.sample()));
      return;
    }
    // To accept null is not enough: some entities compare other fields if either id is null.
    Object neighbour = Variants.neighbourOf(value);
    boolean loose = neighbour != null && accepts(slot, neighbour);
    boolean mayBeUnset = neighbour == null || slot.mayBeHash() || value.equals("") || isZero(value);
    if ((loose || mayBeUnset) && adopts(slot, slot.zero())) {
      ignoresSomething = true;
    } else if (!loose) {
      refine(slot);
    } else if (slot.sample() != null && adopts(slot, slot.sample())) {
      ignoresSomething = true;
    } else {
      throw refusal(slot, "is compared only in part");
    }
  }

  /** Looks more closely at a field that counts. */
  private void refine(Slot slot) {
    Object value = valueOf(slot);
    if (value == null) {
      return;
    }
    for (UnaryOperator<Object> fold : Variants.FOLDS) {
      Object folded = fold.apply(value);
      if (folded != value && !folded.equals(value) && adopts(slot, folded)) {
        value = folded;
        ignoresSomething = true;
      }
    }
    if (value.getClass().isArray() && !accepts(slot, Variants.replicaOf(value, REPLICA_DEPTH))) {
      throw refusal(slot, UnnameableKey.IDENTITY);
    }
    Object reordered = Variants.reordered(value);
    if (reordered != null && accepts(slot, reordered) == (value instanceof List)) {
      throw refusal(
          slot, value instanceof List ? "is compared in any order" : "is compared in its order");
    }
  }

  /** Refuses an unordered pair, such as the two friends of a friendship. */
  private void requireFixedPlaces() {
    List<Slot> slots = fields.persistent;
    for (int i = 1; i < slots.size(); i++) {
      Slot left = slots.get(i - 1);
      Slot right = slots.get(i);
      if (left.field().type() == right.field().type() && maySwap(left, right)) {
        throw refusal(right, "may change places with " + left.field().name());
      }
    }
  }

  private boolean maySwap(Slot left, Slot right) {
    Object first = valueOf(left);
    Object second = valueOf(right);
    if (first == null || Variants.neighbourOf(first) == null || first.equals(second)) {
      return false;
    }
    values[left.index()] = second;
    boolean accepted = accepts(right, first);
    values[left.index()] = first;
    // Two fields that are both ignored may be swapped too.
    return accepted && !accepts(right, first) && !accepts(left, second);
  }

  private boolean adopts(Slot slot, @Nullable Object value) {
    boolean accepted = accepts(slot, value);
    if (accepted) {
      values[slot.index()] = value;
    }
    return accepted;
  }

  private void read() {
    List<FieldDescription> all = fields.description.fields();
    for (int i = 0; i < values.length; i++) {
      values[i] = all.get(i).get(original);
    }
  }

  private Object copyOf(@Nullable Object[] contents) {
    ClassDescription type = fields.description;
    if (type.type().isRecord()) {
      return type.construct(contents);
    }
    Object copy = type.allocate();
    for (int i = 0; i < contents.length; i++) {
      if (contents[i] != null) {
        type.fields().get(i).set(copy, contents[i]);
      }
    }
    return copy;
  }

  /** A negative zero equals zero under {@code ==}. */
  private static boolean isZero(Object value) {
    return (value instanceof Double || value instanceof Float)
        && ((Number) value).doubleValue() == 0;
  }

  private static UnnameableKey refusal(Slot slot, String reason) {
    return new UnnameableKey(slot.field().type(), reason).within("." + slot.field().name());
  }
}
