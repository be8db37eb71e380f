package dev.mayfly.internal.binary;

import java.io.ObjectInputFilter;

/**
 * What a codec may read, and therefore write. Each check throws a {@link Refusal} for the rest. As
 * a filter, it sees the parts of a value that are in Java's serial form.
 */
public interface Admission extends ObjectInputFilter {
  /** For bytes that only this application can have written. */
  Admission TRUSTING =
      new Admission() {
        @Override
        public void require(Class<?> type) {}

        @Override
        public void requireFits(long bytes) {}

        @Override
        public void expect(int bytes) {}

        @Override
        public int maxDepth() {
          return Integer.MAX_VALUE;
        }

        @Override
        public Status checkInput(FilterInfo info) {
          return Status.UNDECIDED;
        }
      };

  /** Is asked before a class is initialized. Its answer for a class must not change. */
  void require(Class<?> type);

  void requireFits(long bytes);

  /** Says that this thread is about to show the filter parts of a value of this size. */
  void expect(int bytes);

  /** How many objects may lie within each other. */
  int maxDepth();
}
