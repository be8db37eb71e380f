package dev.mayfly.redis;

import static dev.mayfly.redis.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.redis.ChaosModel.Operation;
import dev.mayfly.redis.ChaosModel.Status;
import dev.mayfly.testing.RedisServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

/**
 * Three processes read, write and invalidate while their server is stopped, killed and failed over,
 * and {@link ChaosModel} checks each answer. {@code mayfly.chaos.seed} picks the calls and the
 * faults, and {@code mayfly.chaos.cycles} says how often each fault comes.
 */
@Tag("slow")
final class ChaosTest {
  private static final long SEED = Long.getLong("mayfly.chaos.seed", 1);
  private static final int CYCLES = Integer.getInteger("mayfly.chaos.cycles", 1);

  private enum Fault {
    /** A stall that ends about when calls time out, so that some do and others do not. */
    HICCUP,
    STALL,
    CRASH,
    FAILOVER
  }

  private final Random random = new Random(SEED);
  private final ChaosModel model = new ChaosModel();
  private final List<Peer> processes = new ArrayList<>();
  private ChaosDatabase database;

  @AutoClose private RedisServer primary = startServer();
  @AutoClose private RedisServer replica = startServer();
  @AutoClose private RedisServer sentinel;

  /** With a log, so that a crash loses no write that the server has acknowledged. */
  private static RedisServer startServer() {
    return RedisServer.startWithFile(
        "appendonly yes\nappendfsync no\nauto-aof-rewrite-percentage 0\nrepl-diskless-sync-delay 0\n");
  }

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("database");
    database = new ChaosDatabase(file);
    follow();
    awaitReplication();
    // It fails over when told to, and not when the machine is busy.
    sentinel =
        RedisServer.startWithFile(
            "sentinel monitor main %s %d 1\nsentinel down-after-milliseconds main 600000\n"
                .formatted(RedisServer.HOST, primary.port()),
            "--sentinel");
    String uri = sentinel.uri().replace("redis:", "redis-sentinel:") + "?primary=main";
    for (int i = 0; i < ChaosInstance.PROCESSES; i++) {
      processes.add(new Peer(uri, ChaosInstance.class, String.valueOf(i), file.toString()));
    }
  }

  @AfterEach
  void stop() {
    processes.forEach(Peer::close);
  }

  @Test
  @Timeout(value = 1, unit = TimeUnit.DAYS) // Each wait in it has its own limit.
  void everyAnswerIsOneThatTheDocsAllow() {
    List<Fault> faults = new ArrayList<>();
    Collections.nCopies(CYCLES, List.of(Fault.values())).forEach(faults::addAll);
    Collections.shuffle(faults, random);
    tellAll("connect");
    for (int round = 0; round < faults.size(); round++) {
      try {
        play(faults.get(round));
      } catch (AssertionError e) {
        String where = "Seed %d, round %d, %s: ".formatted(SEED, round, faults.get(round));
        throw new AssertionError(where + e.getMessage(), e);
      }
    }
  }

  private void play(Fault fault) {
    if (fault == Fault.FAILOVER || fault == Fault.CRASH) {
      awaitReplication();
    }
    processes.forEach(process -> process.tell("start " + random.nextLong()));
    hearAll();
    runCalls();
    long undoneBefore = strike(fault);
    tellAll("connect");
    runCalls();
    List<Operation> history = tellAll("stop");

    model.check(history, undoneBefore);
    // A near cache may lag, but a stale entry on the server would stay.
    eventually(() -> tellAll("sweep").forEach(model::checkSettled));
    assertThat(history).map(Operation::status).contains(Status.SERVED);
    if (fault != Fault.HICCUP) {
      assertThat(history).map(Operation::status).contains(Status.BYPASSED);
    }
    if (fault == Fault.FAILOVER) {
      replica.restart();
      follow();
    }
  }

  /** Returns the time before which the fault may have undone writes. */
  private long strike(Fault fault) {
    if (fault == Fault.HICCUP) {
      primary.signal("STOP");
      Waiting.until(System.currentTimeMillis() + 350 + random.nextInt(100));
      primary.signal("CONT");
    } else if (fault == Fault.STALL) {
      primary.signal("STOP");
      outlastTheTimeOut();
      primary.signal("CONT");
    } else if (fault == Fault.CRASH) {
      primary.kill();
      outlastTheTimeOut();
      primary.restart();
    } else {
      primary.kill();
      long killed = database.tick();
      outlastTheTimeOut();
      failOver();
      return killed;
    }
    return 0;
  }

  /** Nothing is served meanwhile, so the calls that it waits for have been bypassed. */
  private void outlastTheTimeOut() {
    Waiting.until(System.currentTimeMillis() + 400);
    runCalls(100 + random.nextInt(400));
  }

  private void runCalls() {
    runCalls(1000);
  }

  /** Waits for so many calls, which unlike a pause is as thorough on a busy machine. */
  private void runCalls(int count) {
    long end = database.version(ChaosDatabase.ROWS) + 2L * count;
    eventually(() -> assertThat(database.version(ChaosDatabase.ROWS)).isGreaterThan(end));
  }

  private void failOver() {
    try (Jedis admin = Instances.connect(sentinel)) {
      eventually(() -> admin.sentinelFailover("main"));
      String port = String.valueOf(replica.port());
      eventually(() -> assertThat(admin.sentinelMaster("main")).containsEntry("port", port));
    }
    RedisServer promoted = replica;
    replica = primary;
    primary = promoted;
  }

  private void follow() {
    try (Jedis admin = Instances.connect(replica)) {
      eventually(() -> admin.replicaof(RedisServer.HOST, primary.port()));
    }
  }

  private void awaitReplication() {
    try (Jedis admin = Instances.connect(primary)) {
      admin.set("marker", "");
      assertThat(admin.waitReplicas(1, 60_000)).isEqualTo(1);
      eventually(
          () ->
              assertThat(admin.info("persistence"))
                  .contains("aof_rewrite_in_progress:0", "aof_rewrite_scheduled:0"));
    }
  }

  private List<Operation> tellAll(String order) {
    processes.forEach(process -> process.tell(order));
    return hearAll();
  }

  private List<Operation> hearAll() {
    List<Operation> history = new ArrayList<>();
    for (Peer process : processes) {
      Stream.generate(process::hear)
          .takeWhile(line -> !ChaosInstance.DONE.equals(line))
          .forEach(line -> history.add(Operation.parse(line)));
    }
    return history;
  }
}
