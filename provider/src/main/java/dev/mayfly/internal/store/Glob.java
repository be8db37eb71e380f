package dev.mayfly.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Selects the string keys that match a pattern of Redis's {@code SCAN MATCH}. Like the server it
 * works on bytes of UTF-8, so {@code ?} stands for one byte, and it takes any text as a pattern.
 *
 * <p>Each part but {@code *} takes exactly one byte, so after a mismatch only the last star need
 * take more. That bounds the time by the product of the two lengths.
 */
public record Glob(String pattern) implements Selection {
  private static final int MISMATCH = -1;

  /** Returns a test for keys of any type. */
  public Predicate<@Nullable Object> matcher() {
    byte[] parts = bytes();
    return key -> key instanceof String text && matches(parts, bytesOf(text));
  }

  /** Returns the pattern as a server is to get it. */
  public byte[] bytes() {
    return bytesOf(pattern);
  }

  /** Encodes as WTF-8, since UTF-8 would turn a lone surrogate into the wildcard {@code ?}. */
  private static byte[] bytesOf(String text) {
    if (text.codePoints().noneMatch(Glob::isSurrogate)) {
      return text.getBytes(UTF_8);
    }
    var bytes = new ByteArrayOutputStream();
    for (int point : text.codePoints().toArray()) {
      if (isSurrogate(point)) {
        bytes.write(0xE0 | (point >> 12));
        bytes.write(0x80 | ((point >> 6) & 0x3F));
        bytes.write(0x80 | (point & 0x3F));
      } else {
        bytes.writeBytes(Character.toString(point).getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  private static boolean isSurrogate(int point) {
    return Character.MIN_SURROGATE <= point && point <= Character.MAX_SURROGATE;
  }

  private static boolean matches(byte[] pattern, byte[] text) {
    int at = 0;
    int afterStar = MISMATCH;
    int starEnd = 0;
    for (int i = 0; i < text.length; ) {
      if (at < pattern.length && pattern[at] == '*') {
        afterStar = ++at;
        starEnd = i;
      } else if (at < pattern.length && (at = take(pattern, at, text[i])) != MISMATCH) {
        i++;
      } else if (afterStar == MISMATCH) {
        return false;
      } else {
        at = afterStar;
        i = ++starEnd;
      }
    }
    while (at < pattern.length && pattern[at] == '*') {
      at++;
    }
    return at == pattern.length;
  }

  /** Returns where the next part begins, if the one at {@code at} takes the byte. */
  private static int take(byte[] pattern, int at, byte actual) {
    return switch (pattern[at]) {
      case '?' -> at + 1;
      case '[' -> takeInClass(pattern, at + 1, actual);
      case '\\' -> {
        int literal = Math.min(at + 1, pattern.length - 1);
        yield pattern[literal] == actual ? literal + 1 : MISMATCH;
      }
      default -> pattern[at] == actual ? at + 1 : MISMATCH;
    };
  }

  /** A class that is never closed runs to the end of the pattern. */
  private static int takeInClass(byte[] pattern, int start, byte actual) {
    boolean negated = start < pattern.length && pattern[start] == '^';
    boolean found = false;
    int at = negated ? start + 1 : start;
    for (; at < pattern.length && pattern[at] != ']'; at++) {
      if (pattern[at] == '\\' && at + 1 < pattern.length) {
        found |= pattern[++at] == actual;
      } else if (at + 2 < pattern.length && pattern[at + 1] == '-') {
        found |=
            Math.min(pattern[at], pattern[at + 2]) <= actual
                && actual <= Math.max(pattern[at], pattern[at + 2]);
        at += 2;
      } else {
        found |= pattern[at] == actual;
      }
    }
    return found != negated ? Math.min(at + 1, pattern.length) : MISMATCH;
  }
}
