package dev.mayfly.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Map;
import javax.cache.Cache;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryRemovedListener;

/** The time from a put in this JVM to the REMOVED event in another, on the machine's clock. */
final class BroadcastDelay {
  private static final int WARM_UP = 5_000;
  private static final int SAMPLES = 5_000;
  private static final Long KEY = 1L;

  private BroadcastDelay() {}

  static Map<String, Double> millis() throws IOException, InterruptedException {
    Cache<Object, Object> cache = open();
    Process receiver =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-D" + Caches.REDIS_URI + "=" + System.getProperty(Caches.REDIS_URI),
                "-cp",
                System.getProperty("java.class.path"),
                BroadcastDelay.class.getName())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      receiver.inputReader().readLine();
      double[] millis = new double[WARM_UP + SAMPLES];
      for (int i = 0; i < millis.length; i++) {
        // So that each message finds all threads asleep, as an occasional write does.
        Thread.sleep(1);
        long sentMicros = nowMicros();
        cache.put(KEY, true);
        millis[i] = (Long.parseLong(receiver.inputReader().readLine()) - sentMicros) / 1e3;
      }
      Arrays.sort(millis, WARM_UP, millis.length);
      return Map.of(Measurement.SCORE, millis[WARM_UP + SAMPLES * 99 / 100]);
    } finally {
      receiver.getOutputStream().close();
      receiver.waitFor();
      cache.getCacheManager().close();
    }
  }

  /** The other JVM, which prints the time of each removal until its input ends. */
  public static void main(String[] arguments) throws IOException {
    Cache<Object, Object> cache = open();
    CacheEntryRemovedListener<Object, Object> listener =
        events -> {
          long heardMicros = nowMicros();
          cache.putIfAbsent(KEY, true);
          System.out.println(heardMicros);
        };
    cache.registerCacheEntryListener(
        new MutableCacheEntryListenerConfiguration<>(() -> listener, null, false, false));
    cache.putIfAbsent(KEY, true);
    System.out.println("ready");
    System.in.readAllBytes();
    cache.getCacheManager().close();
  }

  private static Cache<Object, Object> open() {
    System.setProperty(Caches.NAMESPACE, "delay");
    return Caches.open(Contender.MAYFLY, Setup.of(Setup.UNBOUNDED, Feature.BROADCAST));
  }

  private static long nowMicros() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }
}
