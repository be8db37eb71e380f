package dev.mayfly.redis.client;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.args.Rawable;

/** One command or script, where it must go, and whether it may be sent twice. */
public final class Request {
  private final Command command;
  private final @Nullable Script script;
  private final byte[][] keys;
  private final Object[] arguments;
  private final Function<Routes, HostAndPort> target;
  private final boolean repeatable;

  private Request(
      Command command,
      @Nullable Script script,
      byte[][] keys,
      Object[] arguments,
      Function<Routes, HostAndPort> target,
      boolean repeatable) {
    this.command = command;
    this.script = script;
    this.keys = keys;
    this.arguments = arguments;
    this.target = target;
    this.repeatable = repeatable;
  }

  /** A command that is harmless to repeat. Its first argument is a key. */
  public static Request command(Command command, byte[] key, Object... arguments) {
    return new Request(
        command, null, new byte[][] {key}, arguments, routes -> routes.ownerOf(key), true);
  }

  /** A command that is harmless to repeat, for one primary or, once that is gone, for any. */
  static Request on(HostAndPort node, Command command, Object... arguments) {
    return new Request(
        command, null, new byte[0][], arguments, routes -> routes.orAnother(node), true);
  }

  /** A script that is harmless to repeat. Its keys share a slot. */
  public static Request repeatable(Script script, byte[][] keys, Object... arguments) {
    return script(script, keys, arguments, true);
  }

  /** A script that is never sent again once it may have run. Its keys share a slot. */
  public static Request write(Script script, byte[][] keys, Object... arguments) {
    return script(script, keys, arguments, false);
  }

  private static Request script(
      Script script, byte[][] keys, Object[] arguments, boolean repeatable) {
    return new Request(
        Command.EVALSHA, script, keys, arguments, routes -> routes.ownerOf(keys[0]), repeatable);
  }

  HostAndPort target(Routes routes) {
    return target.apply(routes);
  }

  /** Whether its cost is that of one entry, so that others' requests may queue behind it. */
  boolean isBrief() {
    return script != null || command == Command.GET;
  }

  boolean isRepeatable() {
    return repeatable;
  }

  CommandArguments encode(boolean withSource) {
    var encoded = new CommandArguments(withSource ? Command.EVAL : command);
    if (script != null) {
      encoded.add(uncopied(withSource ? script.source : script.digest)).add(keys.length);
    }
    for (byte[] key : keys) {
      encoded.add(uncopied(key));
    }
    for (Object argument : arguments) {
      encoded.add(argument instanceof byte[] bytes ? uncopied(bytes) : argument);
    }
    return encoded;
  }

  private static Rawable uncopied(byte[] bytes) {
    return () -> bytes;
  }
}
