package dev.mayfly.redis.store;

/** One attempt to hold one entry. Threads of this JVM that want the entry wait for this object. */
final class Lease {
  final String name;

  /** Unique among all JVMs, and tells which thread it belongs to. */
  final String token;

  final Thread thread = Thread.currentThread();
  final long startNanos = System.nanoTime();

  volatile boolean awaited;

  Lease(String name, String token) {
    this.name = name;
    this.token = token;
  }
}
