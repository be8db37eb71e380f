package dev.mayfly.redis;

import static dev.mayfly.Lifetime.DEFAULT;
import static dev.mayfly.redis.ChaosDatabase.ROWS;
import static dev.mayfly.redis.Instances.COUNTS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration.OnOutage;
import dev.mayfly.StoreUnavailableException;
import dev.mayfly.internal.cache.Call;
import dev.mayfly.internal.cache.MethodCache;
import dev.mayfly.redis.ChaosModel.Kind;
import dev.mayfly.redis.ChaosModel.Operation;
import dev.mayfly.redis.ChaosModel.Status;
import dev.mayfly.testing.RecordingListener;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.logging.LogManager;
import javax.cache.CacheManager;
import javax.cache.Caching;

/**
 * One process of {@link ChaosTest}. It caches the database's rows, updates its share of them, and
 * counts. Process 1 also has a listener, and process 2 a near cache.
 */
final class ChaosInstance {
  static final int PROCESSES = 3;
  static final String DONE = "done";

  private static final int THREADS = 3;
  private static final int TAGS = 7;

  private final int process;
  private final ChaosDatabase database;
  private final MayflyCache<String, Long> rows;
  private final MethodCache<String, Long> methods;
  private final MayflyCache<String, Long> counters;
  private final RecordingListener<String, Long> listener = new RecordingListener<>();
  private final List<CompletableFuture<List<Operation>>> threads = new ArrayList<>();
  private volatile boolean running;

  private ChaosInstance(int process, ChaosDatabase database) {
    this.process = process;
    this.database = database;
    System.setProperty("mayfly.redis.timeout", "400ms");
    CacheManager manager = Caching.getCachingProvider().getCacheManager();
    var plain = COUNTS.withOnOutage(OnOutage.BYPASS).withStatistics(true);
    var configurations =
        List.of(
            plain, plain.withListener(listener.synchronous()), plain.withNearCacheMaxEntries(ROWS));
    rows = MayflyCache.of(manager.createCache("rows", configurations.get(process)));
    methods = MethodCache.of(rows);
    counters = MayflyCache.of(manager.createCache("counters", COUNTS));
  }

  /** Takes its number and the database's path, and then obeys one line at a time. */
  public static void main(String[] arguments) throws IOException {
    LogManager.getLogManager().reset();
    var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var instance =
        new ChaosInstance(Integer.parseInt(arguments[0]), new ChaosDatabase(Path.of(arguments[1])));
    for (String line; (line = in.readLine()) != null; ) {
      try {
        instance.obey(line.split(" ", -1)).forEach(it -> System.out.println(it.toLine()));
      } catch (RuntimeException | AssertionError e) {
        System.out.println("failed: " + e);
      }
      System.out.println(DONE);
    }
    System.exit(0);
  }

  private List<Operation> obey(String[] order) {
    List<Operation> history = new ArrayList<>();
    switch (order[0]) {
      case "start" -> start(new Random(Long.parseLong(order[1])));
      case "connect" -> Waiting.eventually(() -> counters.get("count"));
      case "stop" -> {
        running = false;
        threads.forEach(thread -> history.addAll(thread.join()));
        threads.clear();
        // It sends what the server has missed.
        Waiting.eventually(rows::size);
        listener.drain();
      }
      case "sweep" -> {
        for (int row = 0; row < ROWS; row++) {
          history.add(read(row, /* how= */ 0));
        }
      }
      default -> throw new IllegalArgumentException(order[0]);
    }
    return history;
  }

  private void start(Random seeds) {
    running = true;
    // Not always, since a missed clear would hide the loss of a missed key.
    boolean wholesale = seeds.nextInt(3) == 0;
    for (int i = 0; i < THREADS; i++) {
      int writer = process * THREADS + i;
      var random = new Random(seeds.nextLong());
      threads.add(Waiting.inBackground(() -> run(writer, wholesale, random)));
    }
  }

  private List<Operation> run(int writer, boolean wholesale, Random random) {
    int writers = PROCESSES * THREADS;
    List<Operation> history = new ArrayList<>();
    while (running) {
      int dice = random.nextInt(20);
      if (dice == 0) {
        history.add(increment());
      } else if (dice <= 2) {
        // Each row has one writer, so that its puts come in the order of its versions.
        int row = writer + writers * random.nextInt(ROWS / writers);
        history.add(update(row, random.nextInt(wholesale ? 9 : 6)));
      } else {
        history.add(read(random.nextInt(ROWS), random.nextInt(7)));
      }
      LockSupport.parkNanos(1_000_000);
    }
    return history;
  }

  private Operation read(int row, int how) {
    String key = "row " + row;
    var tagged = rows.tagged(tagOf(row));
    return record(
        Kind.READ,
        row,
        () -> {
          Long value =
              switch (how) {
                case 0 -> tagged.computeIfAbsent(key, DEFAULT, k -> load(row));
                case 1 -> rows.get(key);
                case 2 -> rows.getAll(Set.of(key, "absent")).get(key);
                case 3 ->
                    tagged
                        .computeAllIfAbsent(Set.of(key), DEFAULT, k -> Map.of(key, load(row)))
                        .get(key);
                case 4 ->
                    tagged
                        .async()
                        .computeIfAbsent(
                            key, DEFAULT, k -> CompletableFuture.completedFuture(load(row)))
                        .join();
                default -> {
                  Call<Long> call = methods.begin(key, /* shared= */ how == 5);
                  yield call.value() != null
                      ? call.value()
                      : call.complete(load(row), DEFAULT, List.of(tagOf(row)));
                }
              };
          if (value == null) {
            assertThat(how).as("a read without a source").isIn(1, 2);
            return -1;
          }
          assertThat(value % ROWS).as("the row of a value").isEqualTo(row);
          return value / ROWS;
        });
  }

  /** Dawdles after reading, so that updates overtake it. */
  private long load(int row) {
    long value = database.version(row) * ROWS + row;
    LockSupport.parkNanos(2_000_000);
    return value;
  }

  private Operation update(int row, int how) {
    String key = "row " + row;
    return record(
        Kind.UPDATE,
        row,
        () -> {
          long version = database.update(row);
          long value = version * ROWS + row;
          switch (how) {
            case 0 -> rows.remove(key);
            case 1 -> rows.async().remove(key).join();
            case 2 -> methods.evict(key);
            case 3 -> rows.tagged(tagOf(row)).put(key, value);
            case 4 -> rows.tagged(tagOf(row)).putAll(Map.of(key, value));
            case 5 -> methods.put(key, value, DEFAULT, List.of(tagOf(row)));
            case 6 -> rows.invalidateTag(tagOf(row));
            case 7 -> rows.invalidateMatching(key + "*");
            default -> rows.clear();
          }
          return version;
        });
  }

  private static String tagOf(int row) {
    return "tag " + row % TAGS;
  }

  private Operation record(Kind kind, int row, LongSupplier call) {
    long bypassed = rows.statistics().bypassedCalls();
    long start = database.tick();
    long value = call.getAsLong();
    long end = database.tick();
    Status served = kind == Kind.READ && process == 2 ? Status.NEAR : Status.SERVED;
    boolean alone = served == Status.SERVED && rows.statistics().bypassedCalls() != bypassed;
    return new Operation(process, kind, row, value, alone ? Status.BYPASSED : served, start, end);
  }

  private Operation increment() {
    long start = database.tick();
    long sum = 0;
    Status status = Status.SERVED;
    try {
      sum = counters.increment("count", 1, DEFAULT);
    } catch (StoreUnavailableException e) {
      status = Status.valueOf(e.outcome().name());
    }
    return new Operation(process, Kind.INCREMENT, 0, sum, status, start, database.tick());
  }
}
