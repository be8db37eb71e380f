package dev.mayfly.redis.client;

/** A server's host and port. */
record Endpoint(String host, int port) {
  /** Reads what a server says of another. An empty host means the speaker's own. */
  static Endpoint announced(String host, int port, Endpoint speaker) {
    return new Endpoint(host.isEmpty() ? speaker.host : host, port);
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
