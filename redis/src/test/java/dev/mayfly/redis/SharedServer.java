package dev.mayfly.redis;

import dev.mayfly.testing.RedisServer;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import redis.clients.jedis.Jedis;

/** One server for a class, empty before each test. Keep it in a static extension field. */
final class SharedServer implements BeforeAllCallback, BeforeEachCallback, AfterAllCallback {
  private RedisServer process;
  private Jedis admin;

  String uri() {
    return process.uri();
  }

  RedisServer process() {
    return process;
  }

  Jedis admin() {
    return admin;
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    process = RedisServer.start();
    admin = Instances.connect(process);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    admin.flushAll();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (process != null) {
      admin.close();
      process.close();
    }
  }
}
