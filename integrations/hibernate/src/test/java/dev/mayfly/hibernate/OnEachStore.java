package dev.mayfly.hibernate;

import dev.mayfly.testing.RedisServer;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a class's tests with the regions on the heap, and then on Redis. */
@ParameterizedClass
@ValueSource(strings = {"heap", "redis"})
abstract class OnEachStore {
  static final Interruptions interruptions = new Interruptions();
  static Shop shop;
  private static RedisServer server;

  @Parameter String store;

  @BeforeParameterizedClassInvocation
  static void open(String store) {
    String[] settings = {};
    if (store.equals("redis")) {
      server = RedisServer.start();
      settings = new String[] {"defaults.store=redis", "redis.uri=" + server.uri()};
    }
    shop = new Shop(Shop.newDatabase(), interruptions.on(Shop.manager(settings)), "mayfly");
  }

  @AfterParameterizedClassInvocation(injectArguments = false)
  static void close() {
    if (shop != null) {
      shop.close();
      shop = null;
    }
    if (server != null) {
      server.close();
      server = null;
    }
  }
}
