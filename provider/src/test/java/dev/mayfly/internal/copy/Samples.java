package dev.mayfly.internal.copy;

import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectInputStream;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamField;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;

/** One class for each feature of Java serialization, and some that are not Serializable. */
@SuppressWarnings({"unused", "FieldCanBeStatic"}) // Graphs reads the fields by reflection.
final class Samples {
  private Samples() {}

  enum Colour {
    RED,
    GREEN {}
  }

  static class Node implements Serializable {
    Object left;
    Object right;
    transient Object scratch = "scratch";

    Node(Object left, Object right) {
      this.left = left;
      this.right = right;
    }
  }

  static final class Dto {
    Object content;

    Dto(Object content) {
      this.content = content;
    }
  }

  static final class Parent {
    final Integer id;
    Object children;

    Parent(int id) {
      this.id = id;
    }
  }

  static final class Child {
    Parent parent;
    int id;

    Child(Parent parent, int id) {
      this.parent = parent;
      this.id = id;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Child child && child.id == id && child.parent.id.equals(parent.id);
    }

    @Override
    public int hashCode() {
      return parent.id + id;
    }
  }

  static final class Primitives extends Node {
    boolean z = true;
    byte b = -1;
    char c = 'c';
    short s = 300;
    int i = 70_000;
    float f = Float.NaN;
    double d = -0.0;
    final long j;

    Primitives(Object left, long j) {
      super(left, null);
      this.j = j;
    }
  }

  static final class Frozen implements Serializable {
    final Object content;

    Frozen(Object content) {
      this.content = content;
    }
  }

  static final class FrozenWithTransient implements Serializable {
    final String kept;
    final transient String dropped;

    FrozenWithTransient(String text) {
      kept = text;
      dropped = text;
    }
  }

  static class Unserializable {
    final int origin;

    Unserializable() {
      this(-1);
    }

    Unserializable(int origin) {
      this.origin = origin;
    }
  }

  static final class Heir extends Unserializable implements Serializable {
    final Object content;

    Heir(Object content) {
      super(1);
      this.content = content;
    }
  }

  record Pair(Object first, int second) implements Serializable {}

  record ResolvedRecord(Object content) implements Serializable {
    private Object readResolve() {
      return new Frozen(content);
    }
  }

  /** Has the form of Spring's SimpleKey and Hibernate's QueryKey. */
  static final class HashedKey implements Serializable {
    final Object[] parameters;
    transient int hash;

    HashedKey(Object... parameters) {
      this.parameters = parameters;
      hash = Arrays.hashCode(parameters);
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      hash = Arrays.hashCode(parameters);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof HashedKey key && Arrays.equals(parameters, key.parameters);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  static final class Singleton implements Serializable {
    static final Singleton INSTANCE = new Singleton();

    private Object readResolve() {
      return INSTANCE;
    }
  }

  static final class Proxied implements Serializable {
    final Object content;
    final boolean viaProxy;

    Proxied(Object content, boolean viaProxy) {
      this.content = content;
      this.viaProxy = viaProxy;
    }

    private Object writeReplace() {
      return new Form(content);
    }

    private static final class Form extends Node {
      Form(Object content) {
        super(content, null);
      }

      private Object readResolve() {
        return new Proxied(left, true);
      }
    }
  }

  /** Is written as whatever it holds, which may be null or have a replacement of its own. */
  record Alias(Object target) implements Serializable {
    private Object writeReplace() {
      return target;
    }
  }

  static final class Counted implements Serializable {
    final int replacements;

    final Object content;

    Counted(int replacements, Object content) {
      this.content = content;
      this.replacements = replacements;
    }

    private Object writeReplace() {
      return new Counted(replacements + 1, content);
    }
  }

  static final class Custom implements Serializable {
    transient Object content;
    transient int marker = 7;

    Custom(Object content) {
      this.content = content;
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
      out.defaultWriteObject();
      out.writeInt(marker);
      out.writeObject(content);
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      marker = in.readInt();
      content = in.readObject();
    }
  }

  static final class ByName implements Serializable {
    Object content;

    ByName(Object content) {
      this.content = content;
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      content = new Frozen(in.readFields().get("content", null));
    }
  }

  static final class Validated implements Serializable {
    transient String outcome;

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      try {
        in.registerValidation(() -> outcome = "validated", 0);
      } catch (IOException e) {
        outcome = "refused";
      }
    }
  }

  static final class Selective implements Serializable {
    private static final ObjectStreamField[] serialPersistentFields = {
      new ObjectStreamField("kept", Object.class)
    };
    Object kept;
    Object dropped;

    Selective(Object content) {
      kept = content;
      dropped = content;
    }
  }

  public static final class External implements Externalizable {
    Object content;

    public External() {}

    External(Object content) {
      this.content = content;
    }

    @Override
    public void writeExternal(ObjectOutput out) throws IOException {
      out.writeObject(content);
    }

    @Override
    public void readExternal(ObjectInput in) throws IOException, ClassNotFoundException {
      content = in.readObject();
    }
  }

  static final class Descending implements Comparator<Integer>, Serializable {
    transient int direction = -1;

    @Override
    public int compare(Integer a, Integer b) {
      return direction * Integer.compare(a, b);
    }
  }
}
