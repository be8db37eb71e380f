package dev.mayfly.redis.store;

import dev.mayfly.internal.time.Expiry;
import dev.mayfly.redis.client.Script;
import dev.mayfly.redis.format.Records;
import org.jspecify.annotations.Nullable;

/**
 * The Lua scripts, each joined to the routines that it uses, and the terms they are spoken to in.
 */
final class Scripts {
  static final Script READ = link("read", "header");
  static final Script KEY = link("key", "header");
  static final Script SLIDE = link("slide", "header");

  static final Script ACCESS = onEntry("access");
  static final Script WRITE = link("write", "put", "header", "bucket", "tags", "entry");
  static final Script EXPIRE = onEntry("expire");
  static final Script CLAIM = onEntry("claim");
  static final Script COMMIT = onEntry("commit");
  static final Script TICKET = link("ticket", "header", "bucket", "tags", "entry", "refresh");
  static final Script REDEEM = onEntry("redeem");
  static final Script POSTPONE = link("postpone", "header", "bucket", "tags", "entry", "refresh");
  static final Script RENEW = onEntry("renew");
  static final Script DROP = onEntry("drop");
  static final Script PRUNE = onEntry("prune");
  static final Script SETTLE = onEntry("settle");

  static final Script OVERTAKE = onBucket("overtake");
  static final Script OUTDATE = onBucket("outdate");
  static final Script SUBSCRIBE = onBucket("subscribe");
  static final Script DUE = onBucket("due");

  /** An argument that is left out, or false. */
  static final byte[] NOTHING = {};

  private static final byte[] TRUE = {'1'};
  private static final int DIGEST_LENGTH = 12;
  private static final Long LEASED_TO_ANOTHER = 0L;

  private Scripts() {}

  /** Whether a script has done nothing because it found the lease in other hands. */
  static boolean metLease(@Nullable Object reply) {
    return LEASED_TO_ANOTHER.equals(reply);
  }

  static boolean succeeded(@Nullable Object reply) {
    return reply instanceof Long number && number == 1;
  }

  static byte[] flag(boolean set) {
    return set ? TRUE : NOTHING;
  }

  static String expiry(Expiry expiry) {
    char flag = expiry.explicit() ? Records.EXPLICIT : Records.PLAIN;
    return switch (expiry.kind()) {
      case AFTER -> flag + "+" + expiry.millis();
      case AT -> flag + "@" + expiry.millis();
      case KEEP -> flag + "=";
      case CONFIGURED -> throw new AssertionError("The cache resolves it before any store");
    };
  }

  /** Returns what stands for a tag among those that were invalidated while a load ran. */
  static String digestOf(String tag) {
    return Script.sha1Hex(Records.bytesOf(tag)).substring(0, DIGEST_LENGTH) + ",";
  }

  private static Script onEntry(String name) {
    return link(name, "header", "bucket", "tags", "entry");
  }

  private static Script onBucket(String name) {
    return link(name, "header", "bucket");
  }

  private static Script link(String name, String... libraries) {
    String body = read(name);
    // The line with a script's flags must stay first.
    int start = body.startsWith("#!") ? body.indexOf('\n') + 1 : 0;
    var source = new StringBuilder(body.substring(0, start));
    for (String library : libraries) {
      source.append(read(library));
    }
    return new Script(source.append(body.substring(start)).toString());
  }

  private static String read(String name) {
    return Script.read(Scripts.class, name);
  }
}
