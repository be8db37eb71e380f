package dev.mayfly.redis.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Names one cache's keys on the server, as in <code>shop:v1:entry:{prices:7}:s:apple</code>.
 *
 * <p>The part in braces is the hash tag, which keeps a bucket in one cluster slot.
 */
public final class Layout {
  public static final int BUCKETS = 32;

  private static final String VERSION = "v1";
  private static final Pattern NOT_PLAIN = Pattern.compile("[^A-Za-z0-9._-]");

  /** The kinds of keys that scripts name. A bucket has many entries, and one of each other kind. */
  public enum Part {
    ENTRY("entry"),
    /** A hash of leases, and of who listens. */
    CONTROL("control"),
    /** A stream of events. */
    LOG("log"),
    /** The entries that have a deadline, sorted by it. */
    DUE("due"),
    /** A hash of the same entries' values, for their EXPIRED events. */
    SHADOW("shadow");

    private final String text;

    Part(String text) {
      this.text = text;
    }
  }

  private final String[] prefixes;
  private final String anyPart;
  private final String tagPrefix;
  private final byte[] mark;
  private final String[] entryPrefixes = new String[BUCKETS];

  /** For each bucket, a key of each part. */
  private final byte[][][] keys = new byte[BUCKETS][][];

  public Layout(String namespace, String cacheName) {
    String template = escape(namespace) + ":" + VERSION + ":*:{" + escape(cacheName) + ":";
    anyPart = template;
    tagPrefix = template.replace("*", "tag");
    mark = (template.replace("*", "names") + "0}").getBytes(UTF_8);
    prefixes =
        Stream.of(Part.values())
            .map(part -> template.replace("*", part.text))
            .toArray(String[]::new);
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      String end = bucket + "}";
      entryPrefixes[bucket] = prefix(Part.ENTRY) + end + ":";
      keys[bucket] =
          Stream.of(prefixes).map(prefix -> (prefix + end).getBytes(UTF_8)).toArray(byte[][]::new);
    }
  }

  /** Returns a key of a namespace's broadcasts. They share a slot. */
  public static String broadcastKey(String namespace, String part) {
    return "%1$s:%2$s:broadcast:{%1$s}:%3$s".formatted(escape(namespace), VERSION, part);
  }

  /** Leaves no separator, brace or wildcard, and keeps different names different. */
  private static String escape(String name) {
    return NOT_PLAIN
        .matcher(name)
        .replaceAll(
            match -> match.group().chars().mapToObj(Layout::escape).collect(Collectors.joining()));
  }

  private static String escape(int unit) {
    return (unit < 0x80 ? "%%%02X" : "%%u%04X").formatted(unit);
  }

  public static int bucketOf(String name) {
    // Fibonacci hashing: the top five bits of the product depend on all of the hash.
    return (name.hashCode() * 0x9E3779B9) >>> 27;
  }

  /** Returns what all of this cache's keys of one kind begin with, and no other key does. */
  @SuppressWarnings("EnumOrdinal")
  public String prefix(Part part) {
    return prefixes[part.ordinal()];
  }

  @SuppressWarnings("EnumOrdinal")
  public byte[] key(Part part, int bucket) {
    return keys[bucket][part.ordinal()];
  }

  /** Returns the key that says that the entries of release 0.1.0 have their present names. */
  public byte[] mark() {
    return mark;
  }

  /** Returns the key of the index of a bucket's entries with a tag, in the form of its record. */
  public byte[] tagKey(int bucket, byte[] tag) {
    return join(tagPrefix + bucket + "}:", tag);
  }

  public boolean isTagKey(byte[] key) {
    return new String(key, ISO_8859_1).startsWith(tagPrefix);
  }

  /** Does the reverse of {@link #tagKey}. */
  public static byte[] tagIn(byte[] key) {
    return nameIn(new String(key, ISO_8859_1)).getBytes(ISO_8859_1);
  }

  /** Returns a pattern that takes all of this cache's keys, and can take some of another's. */
  public byte[] anyKey() {
    return (anyPart + "*").getBytes(UTF_8);
  }

  public byte[] anyEntry() {
    return (prefix(Part.ENTRY) + "*").getBytes(UTF_8);
  }

  /**
   * Returns a pattern for the entries whose names match one made of two parts. It can also take one
   * whose name only ends in such a name.
   */
  public byte[] entriesNamed(String start, byte[] rest) {
    return join(prefix(Part.ENTRY) + "*}:" + start, rest);
  }

  private static byte[] join(String start, byte[] rest) {
    byte[] first = start.getBytes(UTF_8);
    return ByteBuffer.allocate(first.length + rest.length).put(first).put(rest).array();
  }

  public byte[] entryKey(String name) {
    return entryPrefixes[bucketOf(name)].concat(name).getBytes(UTF_8);
  }

  /** Returns the keys of a script on a whole bucket, in the order of {@link Part}. */
  public byte[][] bucketKeys(int bucket) {
    return keys[bucket];
  }

  /** Returns the keys of a script on one entry, in the order of {@link Part}. */
  public byte[][] entryKeys(String name) {
    byte[][] all = keys[bucketOf(name)].clone();
    all[0] = entryKey(name);
    return all;
  }

  /** Returns what follows the bucket in a key, which for an entry is its name. */
  public static String nameIn(String entryKey) {
    return entryKey.substring(entryKey.indexOf("}:") + 2);
  }

  /** Returns the bucket in any of a cache's keys. */
  public static int bucketIn(String key) {
    int end = key.indexOf('}');
    return Integer.parseInt(key, key.lastIndexOf(':', end) + 1, end, 10);
  }
}
