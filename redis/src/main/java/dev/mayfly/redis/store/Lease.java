package dev.mayfly.redis.store;

/** A claim or a ticket as the server knows it: a token that holds one entry for a while. */
final class Lease {
  final String name;

  /** Unique among all JVMs, and tells which thread asked for it. */
  final String token;

  Lease(String name, String token) {
    this.name = name;
    this.token = token;
  }
}
