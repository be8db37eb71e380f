package dev.mayfly.internal.binary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The types that one message, or one stream of them, has declared so far. */
final class Declarations {
  private final List<Declared> types = new ArrayList<>();

  /** By {@link Declared#serial}; zero for a type that is not declared. */
  private int[] codes = new int[8];

  int size() {
    return types.size();
  }

  /** Returns the type's code, and declares it if it is new. */
  int codeOf(Declared type) {
    return type.serial < codes.length && codes[type.serial] != 0 ? codes[type.serial] : add(type);
  }

  /** Returns the types that were declared after the first {@code count}. */
  List<Declared> after(int count) {
    return count == 0 ? types : types.subList(count, types.size());
  }

  void forgetAfter(int count) {
    while (types.size() > count) {
      codes[types.remove(types.size() - 1).serial] = 0;
    }
  }

  private int add(Declared type) {
    if (type.serial >= codes.length) {
      codes = Arrays.copyOf(codes, 2 * type.serial);
    }
    codes[type.serial] = Wire.FIRST_DESCRIPTOR + types.size();
    types.add(type);
    return codes[type.serial];
  }
}
