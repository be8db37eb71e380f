package dev.mayfly.comparison;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.testing.RedisServer;
import dev.mayfly.testing.TestCaches;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * Sends the same random commands to a real server and to Mayfly, and compares each reply and the
 * value and deadline that it leaves.
 *
 * <p>The server's clock cannot be set, so Mayfly's follows it. Each command goes between two calls
 * of TIME. If both give one millisecond, Mayfly runs the command at that millisecond and must agree
 * exactly. If not, the key is put back and the command is sent again.
 */
final class RedisComparisonTest {
  private static final int STEPS = 3000;
  private static final int KEYS = 6;

  @RegisterExtension final TestCaches caches = new TestCaches();
  @AutoClose private RedisServer server;
  private Connection redis;
  private final Map<String, Entry> entries = new HashMap<>();

  /** What GET and PEXPIRETIME say about a key. */
  private record Entry(String value, long deadline) {
    static final Entry ABSENT = new Entry("null", MayflyCache.NO_KEY);
  }

  private record Answer(long millis, String reply, Entry entry) {}

  @BeforeEach
  void connect() {
    server = RedisServer.start();
    redis =
        new Connection(
            new HostAndPort(RedisServer.HOST, server.port()),
            DefaultJedisClientConfig.builder().timeoutMillis(60_000).build());
  }

  @AfterEach
  void disconnect() {
    if (redis != null) {
      redis.close();
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void randomCommandsGetRedisRepliesAndLeaveRedisDeadlines(long seed) {
    // With a bound that refuses writes, every write claims its key instead of taking one step.
    var plain = MayflyConfiguration.of(String.class, Long.class);
    var cache =
        caches.create(seed % 2 == 0 ? plain : plain.withMaxEntries(KEYS).withEviction(false));
    var random = new Random(seed);
    var commands = new RedisCommands(random, System.currentTimeMillis());
    int deadKeysMet = 0;

    for (int step = 0; step < STEPS; step++) {
      String key = "k" + random.nextInt(KEYS);
      RedisCommands.Command command = commands.next(key);
      Entry before = entries.getOrDefault(key, Entry.ABSENT);
      Answer expected = askRedis(key, before, command.text());
      caches.clock.advance(Duration.ofMillis(expected.millis() - caches.clock.millis()));

      String reply = command.replyOf(cache);
      var entry = new Entry(String.valueOf(cache.get(key)), cache.pexpireTime(key));

      assertThat(new Answer(expected.millis(), reply, entry))
          .as("step %d: %s on %s", step, command.text(), before)
          .isEqualTo(expected);
      entries.put(key, entry);
      deadKeysMet += before.deadline() > 0 && before.deadline() < expected.millis() ? 1 : 0;
    }
    assertThat(deadKeysMet).as("commands on a key that had died").isPositive();
  }

  private Answer askRedis(String key, Entry before, String command) {
    for (int attempt = 0; attempt < 10_000; attempt++) {
      List<Object> replies =
          send(List.of("TIME", command, "GET " + key, "PEXPIRETIME " + key, "TIME"));
      long millis = millis(replies.get(0));
      // Redis lets a key live through its deadline's own millisecond, and JCache does not.
      if (millis == millis(replies.get(4)) && millis != before.deadline()) {
        return new Answer(
            millis, text(replies.get(1)), new Entry(text(replies.get(2)), (Long) replies.get(3)));
      }
      restore(key, before);
    }
    throw new AssertionError("The server never answered within one millisecond.");
  }

  private void restore(String key, Entry entry) {
    String set = "SET " + key + " " + entry.value();
    String command = entry.deadline() > 0 ? set + " PXAT " + entry.deadline() : set;
    send(List.of(entry.equals(Entry.ABSENT) ? "DEL " + key : command));
  }

  private List<Object> send(List<String> commands) {
    for (String command : commands) {
      List<String> words = new ArrayList<>(List.of(command.split(" ")));
      redis.sendCommand(Protocol.Command.valueOf(words.remove(0)), words.toArray(String[]::new));
    }
    return redis.getMany(commands.size());
  }

  private static long millis(Object time) {
    List<?> parts = (List<?>) time;
    return Long.parseLong(text(parts.get(0))) * 1000 + Long.parseLong(text(parts.get(1))) / 1000;
  }

  private static String text(Object reply) {
    if (reply instanceof JedisDataException) {
      return RedisCommands.ERROR;
    }
    return reply instanceof byte[] bytes ? new String(bytes, UTF_8) : String.valueOf(reply);
  }
}
