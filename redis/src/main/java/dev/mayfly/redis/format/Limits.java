package dev.mayfly.redis.format;

import dev.mayfly.internal.binary.Admission;
import dev.mayfly.internal.binary.Refusal;

/** What one cache accepts from its server: which classes, how many bytes and how deep. */
record Limits(String cacheName, AllowedClasses allowed, long maxBytes) implements Admission {
  static final int MAX_DEPTH = 128;

  @Override
  public void require(Class<?> type) {
    allowed.require(type);
  }

  @Override
  public void requireFits(long bytesSoFar) {
    if (bytesSoFar > maxBytes) {
      throw tooLarge("key or value", "more than " + maxBytes);
    }
  }

  void requireFits(int bytes, String what) {
    if (bytes > maxBytes) {
      throw tooLarge(what, Integer.toString(bytes));
    }
  }

  @Override
  public void expect(int bytes) {
    allowed.expect(bytes);
  }

  @Override
  public int maxDepth() {
    return MAX_DEPTH;
  }

  @Override
  public Status checkInput(FilterInfo info) {
    return allowed.checkInput(info);
  }

  private Refusal tooLarge(String what, String bytes) {
    return new Refusal(
        "Cache '%s' refuses a %s of %s bytes, since mayfly.redis.max-value-size is %d. Make it smaller, or raise that setting."
            .formatted(cacheName, what, bytes, maxBytes));
  }
}
