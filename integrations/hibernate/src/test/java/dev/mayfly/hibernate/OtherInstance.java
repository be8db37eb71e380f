package dev.mayfly.hibernate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.testing.RedisServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.h2.tools.Server;
import org.junit.jupiter.api.Assumptions;

/**
 * An application in another process, whose clock libfaketime sets ten minutes back. It also hosts
 * the database, and answers each line of its input with a line.
 */
final class OtherInstance implements AutoCloseable {
  private final int databasePort = RedisServer.freePort();
  private final Process process;
  private final BufferedReader answers;
  private final PrintStream commands;

  OtherInstance(RedisServer redis) {
    ProcessBuilder builder =
        new ProcessBuilder(
                "faketime",
                "-f",
                "-10m",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dh2.bindAddress=" + RedisServer.HOST,
                "-cp",
                System.getProperty("java.class.path"),
                OtherInstance.class.getName(),
                String.valueOf(databasePort),
                redis.uri())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().put("FAKETIME_DONT_FAKE_MONOTONIC", "1");
    builder.environment().put("FAKETIME_FORCE_MONOTONIC_FIX", "0");
    process = start(builder);
    answers = process.inputReader(UTF_8);
    commands = new PrintStream(process.getOutputStream(), true, UTF_8);
  }

  private static Process start(ProcessBuilder builder) {
    try {
      return builder.start();
    } catch (IOException e) {
      String advice = "Cannot run 'faketime'. Install it: apt-get install faketime.";
      if (Boolean.getBoolean("mayfly.require-redis")) {
        throw new AssertionError(advice, e);
      }
      return Assumptions.abort(advice);
    }
  }

  /** Each factory has a database and a Redis namespace of its own. */
  String database(String factory) {
    return database(databasePort, factory);
  }

  private static String database(int port, String factory) {
    return "jdbc:h2:tcp://%s:%d/mem:%s".formatted(RedisServer.HOST, port, factory);
  }

  static String[] settings(String redisUri, String factory) {
    return new String[] {
      "defaults.store=redis", "redis.uri=" + redisUri, "redis.namespace=" + factory
    };
  }

  synchronized long ask(String factory, String command, long id, int price) {
    commands.println(factory + " " + command + " " + id + " " + price);
    try {
      return Long.parseLong(answers.readLine());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  long ask(String factory, String command, long id) {
    return ask(factory, command, id, 0);
  }

  @Override
  public void close() throws InterruptedException {
    commands.close();
    if (!process.waitFor(10, TimeUnit.SECONDS)) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  public static void main(String[] args) throws IOException, SQLException {
    try {
      Server.createTcpServer("-tcpPort", args[0], "-ifNotExists", "-tcpDaemon").start();
      Map<String, Shop> shops = new HashMap<>();
      var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line; (line = input.readLine()) != null; ) {
        String[] words = line.split(" ", -1);
        Shop shop =
            shops.computeIfAbsent(
                words[0],
                factory ->
                    new Shop(
                        database(Integer.parseInt(args[0]), factory),
                        Shop.manager(settings(args[1], factory)),
                        factory));
        System.out.println(
            answer(shop, words[1], Long.parseLong(words[2]), Integer.parseInt(words[3])));
      }
    } finally {
      System.out.close();
    }
  }

  private static long answer(Shop shop, String command, long id, int price) {
    return switch (command) {
      case "clock" -> System.currentTimeMillis();
      case "price" -> shop.price(id);
      case "query" -> shop.queryPrice(id);
      case "statements" -> shop.statementsFor(() -> shop.queryPrice(shop.find(id).id));
      case "update" -> shop.statementsFor(() -> shop.setPrice(id, price));
      case "bulk" -> shop.statementsFor(() -> shop.setPriceInBulk(id, price));
      case "delete" -> shop.statementsFor(() -> shop.delete(id));
      default -> throw new IllegalArgumentException(command);
    };
  }
}
