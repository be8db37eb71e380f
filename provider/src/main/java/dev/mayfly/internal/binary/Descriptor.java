package dev.mayfly.internal.binary;

import java.util.ArrayList;
import java.util.List;

/**
 * A type as its writer knew it, which is all that a reader needs to read it or to skip it.
 *
 * @param names first the class's or the container's, and then what the form says
 * @param versions for an object or a record, the {@link ClassVersion} of each of {@code names}
 * @param fields in the order in which they are written
 */
record Descriptor(Form form, List<String> names, List<Long> versions, List<Member> fields) {
  /** The order is stored. */
  enum Form {
    /** The other names are its superclasses'. Its fields follow the code. */
    OBJECT,
    RECORD,
    /** The name of the constant follows. */
    ENUM,
    /** The name is that of the elements' class. A count and the elements follow. */
    ARRAY,
    /** A count and the parts follow. */
    CONTAINER,
    /** A {@code Class} object. Nothing follows. */
    CLASS,
    /** The other names are a class and its static field. What the field held follows, or null. */
    CONSTANT
  }

  /** A field. Its owner is the place of its class among the descriptor's names. */
  record Member(int owner, String name, Slot slot) {}

  static Descriptor of(Form form, String... names) {
    return new Descriptor(form, List.of(names), List.of(), List.of());
  }

  String name() {
    return names.get(0);
  }

  @SuppressWarnings("EnumOrdinal")
  byte[] toBytes() {
    var out = new ByteWriter(128);
    out.writeByte(form.ordinal());
    out.writeUnsigned(names.size());
    names.forEach(out::writeString);
    if (hasFields(form)) {
      versions.forEach(out::writeSigned);
      out.writeUnsigned(fields.size());
      for (Member field : fields) {
        out.writeUnsigned(field.owner() * 16L + field.slot().ordinal());
        out.writeString(field.name());
      }
    }
    return out.toArray();
  }

  @SuppressWarnings("EnumOrdinal")
  static Descriptor parse(byte[] bytes) {
    var in = new ByteReader(bytes, 0, bytes.length);
    Form form = Form.values()[in.readByte()];
    List<String> names = new ArrayList<>();
    List<Long> versions = new ArrayList<>();
    List<Member> fields = new ArrayList<>();
    for (int left = in.readCount(); left > 0; left--) {
      names.add(in.readString());
    }
    if (hasFields(form)) {
      names.forEach(name -> versions.add(in.readSigned()));
      for (int left = in.readCount(); left > 0; left--) {
        int packed = (int) in.readUnsigned();
        fields.add(new Member(packed / 16, in.readString(), Slot.values()[packed % 16]));
      }
    }
    return new Descriptor(form, names, versions, fields);
  }

  private static boolean hasFields(Form form) {
    return form == Form.OBJECT || form == Form.RECORD;
  }
}
