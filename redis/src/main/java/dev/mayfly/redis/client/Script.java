package dev.mayfly.redis.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A Lua script, and the digest by which a server that has seen it knows it. */
public final class Script {
  final byte[] source;
  final byte[] digest;

  /** Returns the text of the {@code .lua} file with this name, in a class's package. */
  public static String read(Class<?> neighbour, String name) {
    try (InputStream in = requireNonNull(neighbour.getResourceAsStream(name + ".lua"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Script(String source) {
    this.source = source.getBytes(UTF_8);
    digest = sha1Hex(this.source).getBytes(UTF_8);
  }

  /** Does what {@code redis.sha1hex} does in a script. */
  public static String sha1Hex(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JVM has SHA-1", e);
    }
  }
}
