package dev.mayfly.redis.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import org.jspecify.annotations.Nullable;

/**
 * One command or script, where it must go, and whether it may be sent twice. An argument is a
 * {@code byte[]}, which must not change afterwards, or is sent as its text.
 */
public final class Request {
  private static final byte[][] NO_KEYS = {};

  private final CommandType command;
  private final @Nullable Script script;
  private final byte[][] keys;
  private final Object[] arguments;
  private final @Nullable Endpoint server;
  private final boolean repeatable;

  /** Set before the request is sent. */
  private @Nullable Request standIn;

  private Request(
      CommandType command,
      @Nullable Script script,
      byte[][] keys,
      Object[] arguments,
      @Nullable Endpoint server,
      boolean repeatable) {
    this.command = command;
    this.script = script;
    this.keys = keys;
    this.arguments = arguments;
    this.server = server;
    this.repeatable = repeatable;
  }

  /** A command that is harmless to repeat. Its first argument is a key. */
  public static Request command(CommandType command, byte[] key, Object... arguments) {
    return new Request(command, null, new byte[][] {key}, arguments, null, true);
  }

  /** A command without a key that is harmless to repeat, for any primary. */
  static Request keyless(CommandType command, Object... arguments) {
    return new Request(command, null, NO_KEYS, arguments, null, true);
  }

  /** A command that is harmless to repeat, for one primary or, once that is gone, for any. */
  static Request on(Endpoint primary, CommandType command, Object... arguments) {
    return new Request(command, null, NO_KEYS, arguments, primary, true);
  }

  /** A script that is harmless to repeat. Its keys share a slot. */
  public static Request repeatable(Script script, byte[][] keys, Object... arguments) {
    return new Request(CommandType.EVALSHA, script, keys, arguments, null, true);
  }

  /** A script that is never sent again once it may have run. Its keys share a slot. */
  public static Request write(Script script, byte[][] keys, Object... arguments) {
    return new Request(CommandType.EVALSHA, script, keys, arguments, null, false);
  }

  /** Names a request on one key to send instead, should the slot of these keys be moving. */
  public Request orWhileMoving(Request other) {
    standIn = other;
    return this;
  }

  /** Returns what to send next after a cluster has answered that the slot is moving. */
  Request whileMoving() {
    return standIn != null ? standIn : this;
  }

  Endpoint target(Routes routes) {
    return keys.length > 0 ? routes.ownerOf(keys[0]) : routes.orAnother(server);
  }

  /**
   * Returns a cheap read that tells whether the server could serve this request. A cluster that is
   * down still answers {@code PING}.
   */
  Request probe() {
    return keys.length > 0 ? command(CommandType.EXISTS, keys[0]) : keyless(CommandType.PING);
  }

  /** Returns the bytes of its keys and binary arguments. */
  long weight() {
    long bytes = 0;
    for (byte[] key : keys) {
      bytes += key.length;
    }
    for (Object argument : arguments) {
      bytes += argument instanceof byte[] binary ? binary.length : 0;
    }
    return bytes;
  }

  boolean isRepeatable() {
    return repeatable;
  }

  @Nullable Script script() {
    return script;
  }

  CommandType type(boolean withSource) {
    return withSource ? CommandType.EVAL : command;
  }

  CommandArgs<byte[], byte[]> encode(boolean withSource) {
    var encoded = new CommandArgs<>(ByteArrayCodec.INSTANCE);
    if (script != null) {
      encoded.add(withSource ? script.source : script.digest).add(keys.length);
    }
    for (byte[] key : keys) {
      encoded.add(key);
    }
    for (Object argument : arguments) {
      encoded.add(argument instanceof byte[] bytes ? bytes : argument.toString().getBytes(UTF_8));
    }
    return encoded;
  }
}
