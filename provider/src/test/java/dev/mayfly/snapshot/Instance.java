package dev.mayfly.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.MayflyCachingProvider;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.ValueCodec;
import java.io.IOException;
import java.util.Properties;
import javax.cache.Cache;

/**
 * An application that opens a cache, overwrites every value with "new" and closes it. Given a
 * directory and a step, it prints that step on reaching it and waits there for its input to end.
 */
final class Instance implements ValueCodec<Object> {
  static final int ENTRIES = 10_000;

  enum Step {
    LOADING,
    RUNNING,
    SAVING,
    CLOSED
  }

  private final Step stop;
  private int encoded;
  private int decoded;

  Instance(Step stop) {
    this.stop = stop;
  }

  public static void main(String[] arguments) throws IOException {
    var instance = new Instance(Step.valueOf(arguments[1]));
    var settings = new Properties();
    settings.setProperty("mayfly.snapshot-directory", arguments[0]);
    try (var provider = new MayflyCachingProvider()) {
      Cache<Object, Object> cache =
          provider.getCacheManager(null, null, settings).createCache("orders", instance.cache());
      for (int key = 0; key < ENTRIES; key++) {
        cache.put(key, "new");
      }
      instance.reach(Step.RUNNING);
    }
    instance.reach(Step.CLOSED);
  }

  MayflyConfiguration<Object, Object> cache() {
    return MayflyConfiguration.of(Object.class, Object.class).withSnapshot(true).withCodec(this);
  }

  private void reach(Step step) throws IOException {
    if (step == stop) {
      System.out.println(step);
      System.in.readAllBytes();
    }
  }

  @Override
  public byte[] encode(Object value) throws IOException {
    if (++encoded == ENTRIES / 2) {
      reach(Step.SAVING);
    }
    return ((String) value).getBytes(UTF_8);
  }

  @Override
  public Object decode(byte[] bytes) throws IOException {
    if (++decoded == ENTRIES / 2) {
      reach(Step.LOADING);
    }
    return new String(bytes, UTF_8);
  }
}
