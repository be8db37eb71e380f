package dev.mayfly.redis.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.internal.binary.Refusal;
import dev.mayfly.internal.store.Glob;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.store.StoredEntry;
import dev.mayfly.internal.time.Expiry;
import dev.mayfly.redis.client.Replies;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.format.Format;
import dev.mayfly.redis.format.Layout;
import dev.mayfly.redis.format.Records;
import io.lettuce.core.protocol.CommandType;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the names and keys of selected entries, and downloads no value. */
final class Search<K> {
  /** How the name of a string begins, unless it has a lone surrogate. */
  private static final String STRING = "s:";

  /** How many names of each bucket's index come with the first round trip. */
  static final int FIRST_NAMES = 1000;

  private final Keyspace keyspace;
  private final Format<K, ?> format;

  Search(Keyspace keyspace, Format<K, ?> format) {
    this.keyspace = keyspace;
    this.format = format;
  }

  /** Returns entries that have only their keys, for a tag or a pattern. */
  Iterator<StoredEntry<K>> entries(Selection selection) {
    Iterator<List<String>> pages;
    if (selection instanceof Selection.Tag tagged) {
      byte[] tag = Records.bytesOf(tagged.tag());
      pages = listedUnder(tag, keyspace.callEachBucket(b -> range(b, tag, FIRST_NAMES - 1)));
    } else {
      pages = matching((Glob) selection);
    }
    Set<String> seen = new HashSet<>();
    return new Pages<>(
        pages,
        names ->
            keysOf(names.stream().filter(seen::add).toList(), selection).values().stream()
                .map(key -> new StoredEntry<>(key, Store.PRESENT, Expiry.NO_DEADLINE))
                .iterator());
  }

  /**
   * Returns pages of the names in a tag's indexes, whose entries may have gone or lost the tag.
   *
   * @param first each bucket's {@link #FIRST_NAMES}
   */
  Iterator<List<String>> listedUnder(byte[] tag, List<@Nullable Object> first) {
    Predicate<Integer> isWhole = bucket -> Replies.list(first.get(bucket)).size() < FIRST_NAMES;
    List<Integer> buckets = IntStream.range(0, Layout.BUCKETS).boxed().toList();
    List<String> small =
        buckets.stream()
            .filter(isWhole)
            .flatMap(b -> Replies.texts(first.get(b)).stream())
            .toList();
    Iterator<List<String>> large =
        new Pages<>(
            buckets.stream().filter(isWhole.negate()).iterator(),
            bucket -> Pages.of(Replies.texts(keyspace.client.call(range(bucket, tag, -1)))));
    return new Pages<>(List.of(Pages.of(small), large).iterator(), pages -> pages);
  }

  private Request range(int bucket, byte[] tag, int last) {
    return Request.command(CommandType.ZRANGE, keyspace.layout.tagKey(bucket, tag), 0, last);
  }

  /**
   * Returns pages of the names of the matching keys. The server filters those that are named by
   * their text. A second scan finds the strings that are not, whose records hold them.
   */
  Iterator<List<String>> matching(Glob glob) {
    if (!format.admitsStrings()) {
      return Collections.emptyIterator();
    }
    Predicate<@Nullable Object> matcher = glob.matcher();
    Iterator<List<String>> spelled =
        Pages.map(
            scan(STRING, glob.bytes()),
            names -> names.stream().filter(name -> spellsMatch(name, matcher)).toList());
    Iterator<List<String>> hidden =
        Pages.map(scan("[oh]:", "*".getBytes(UTF_8)), names -> hiddenMatches(names, matcher));
    return new Pages<>(List.of(spelled, hidden).iterator(), pages -> pages);
  }

  private Iterator<List<String>> scan(String start, byte[] rest) {
    return Pages.map(
        keyspace.client.scan(keyspace.layout.entriesNamed(start, rest)), Keyspace::namesIn);
  }

  static boolean spellsMatch(String name, Predicate<@Nullable Object> matcher) {
    return name.startsWith(STRING) && matcher.test(name.substring(STRING.length()));
  }

  private List<String> hiddenMatches(List<String> names, Predicate<@Nullable Object> matcher) {
    Map<String, byte[]> records =
        withoutValues(names.stream().filter(Format::mayHideString).toList());
    return records.keySet().stream()
        .filter(name -> matcher.test(keyIfAllowed(name, records.get(name))))
        .toList();
  }

  private @Nullable K keyIfAllowed(String name, byte @Nullable [] record) {
    try {
      return record == null ? null : format.keyOf(name, record);
    } catch (Refusal e) {
      // A string is always allowed.
      return null;
    }
  }

  /** Returns by name the keys that this JVM can read, of those entries that are still selected. */
  Map<String, K> keysOf(List<String> names, Selection selection) {
    Map<String, byte[]> records;
    if (selection instanceof Selection.Tag tagged) {
      records = withoutValues(names, (Object) Records.bytesOf(tagged.tag()));
    } else {
      records = withoutValues(names.stream().filter(Format::holdsKey).toList());
      names.stream()
          .filter(name -> !Format.holdsKey(name))
          .forEach(name -> records.put(name, Scripts.NOTHING));
    }
    Map<String, K> keys = new HashMap<>();
    records.forEach(
        (name, record) -> keys.computeIfAbsent(name, same -> format.keyOf(name, record)));
    return keys;
  }

  private Map<String, byte[]> withoutValues(List<String> names, Object... tag) {
    List<@Nullable Object> replies =
        keyspace.client.callAll(
            names.stream().map(name -> keyspace.onKeyAlone(Scripts.KEY, name, tag)).toList());
    Map<String, byte[]> records = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      if (replies.get(i) instanceof byte[] record) {
        records.put(names.get(i), record);
      }
    }
    return records;
  }
}
