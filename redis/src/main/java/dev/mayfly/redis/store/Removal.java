package dev.mayfly.redis.store;

import dev.mayfly.StoreUnavailableException.Outcome;
import dev.mayfly.internal.store.Glob;
import dev.mayfly.internal.store.Selection;
import dev.mayfly.internal.store.Store.Drop;
import dev.mayfly.redis.client.Replies;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.client.Scan;
import dev.mayfly.redis.client.ServerException;
import dev.mayfly.redis.format.Format;
import dev.mayfly.redis.format.Layout;
import dev.mayfly.redis.format.Layout.Part;
import dev.mayfly.redis.format.Records;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One call's removal of many entries, which downloads no value. Loads and claims go first: what one
 * stores before it is overtaken is then found as an entry. InvalidationTest covers it.
 */
final class Removal {
  /** Matches no claim's token. */
  static final String NOBODY = " ";

  /** How the field of a load's ticket begins. */
  private static final String TICKET = "load ";

  private final Keyspace keyspace;
  private final Consumer<String> onDrop;
  private final String spared;
  private final Drop how;
  private long dropped;

  /**
   * Prepares a removal.
   *
   * @param onDrop gets the name of each entry that may have gone
   * @param spared what the tokens of the claims begin with that are not to be overtaken
   */
  Removal(Keyspace keyspace, Consumer<String> onDrop, String spared, Drop how) {
    this.keyspace = keyspace;
    this.onDrop = onDrop;
    this.spared = spared;
    this.how = how;
  }

  /** Returns a removal that no listener hears of, and that spares no claim. */
  static Removal silent(Keyspace keyspace) {
    return new Removal(keyspace, name -> {}, NOBODY, Drop.SILENTLY);
  }

  /** Does {@link RedisStore#drop}. */
  long run(Selection selection, Search<?> search) {
    try {
      if (selection instanceof Selection.Tag tagged) {
        byte[] tag = Records.bytesOf(tagged.tag());
        dropAll(search.listedUnder(tag, outdate(tag)), selection, search, tag);
      } else if (selection instanceof Glob glob) {
        overtake(glob);
        if (how != Drop.LOADS) {
          dropAll(search.matching(glob), selection, search, null);
        }
      } else {
        clear(names -> drop(chosen(names, selection, search)));
      }
      return dropped;
    } catch (ServerException e) {
      throw e.with(Outcome.UNKNOWN);
    }
  }

  private void dropAll(
      Iterator<List<String>> pages, Selection selection, Search<?> search, byte @Nullable [] tag) {
    pages.forEachRemaining(names -> drop(chosen(names, selection, search), tag));
  }

  /**
   * A caller that removes the entries under their claims cannot claim a key that it cannot read.
   */
  private List<String> chosen(List<String> names, Selection selection, Search<?> search) {
    Set<String> left = how == Drop.LOADS ? search.keysOf(names, selection).keySet() : Set.of();
    return names.stream().filter(name -> !left.contains(name)).toList();
  }

  /** Overtakes the loads that will turn out to have a tag, and begins to read its indexes. */
  private List<@Nullable Object> outdate(byte[] tag) {
    return keyspace.callEachBucket(
        bucket -> {
          byte[][] parts = keyspace.layout.bucketKeys(bucket);
          byte[][] keys = Arrays.copyOf(parts, parts.length + 1);
          keys[parts.length] = keyspace.layout.tagKey(bucket, tag);
          return Request.repeatable(Scripts.OUTDATE, keys, tag, spared, Search.FIRST_NAMES - 1);
        });
  }

  /** Overtakes the loads of matching keys, and of those whose names do not tell. */
  private void overtake(Glob glob) {
    Predicate<@Nullable Object> matcher = glob.matcher();
    List<@Nullable Object> fields =
        keyspace.callEachBucket(
            b -> Request.command(CommandType.HKEYS, keyspace.layout.key(Part.CONTROL, b)));
    List<Request> requests = new ArrayList<>();
    for (int bucket = 0; bucket < Layout.BUCKETS; bucket++) {
      for (String field : Replies.texts(fields.get(bucket))) {
        String name = field.startsWith(TICKET) ? field.substring(TICKET.length()) : field;
        if (Search.spellsMatch(name, matcher) || Format.mayHideString(name)) {
          requests.add(keyspace.onBucket(Scripts.OVERTAKE, bucket, "A", spared, field));
        }
      }
    }
    keyspace.client.callAll(requests);
  }

  /**
   * Gives all names to {@code dropper}, and empties the indexes of those that have been evicted.
   */
  private void clear(Consumer<List<String>> dropper) {
    String states = how == Drop.SILENTLY ? "AP" : "A";
    keyspace.callEachBucket(bucket -> keyspace.onBucket(Scripts.OVERTAKE, bucket, states, spared));
    String entries = keyspace.layout.prefix(Part.ENTRY);
    List<byte[]> indexes = new ArrayList<>();
    for (Scan scan = keyspace.client.scan(keyspace.layout.anyKey()); scan.hasNext(); ) {
      List<byte[]> page = scan.next();
      dropper.accept(
          Keyspace.namesIn(
              page.stream().filter(k -> Replies.text(k).startsWith(entries)).toList()));
      page.stream().filter(keyspace.layout::isTagKey).forEach(indexes::add);
    }
    // Last, when most have gone with their entries.
    Pages.of(indexes).forEachRemaining(this::prune);
  }

  /** Takes out of some indexes the names whose entries have gone. */
  private void prune(List<byte[]> indexes) {
    List<@Nullable Object> names =
        keyspace.client.callAll(
            indexes.stream().map(key -> Request.command(CommandType.ZRANGE, key, 0, -1)).toList());
    List<Request> requests = new ArrayList<>();
    for (int i = 0; i < indexes.size(); i++) {
      byte[] tag = Layout.tagIn(indexes.get(i));
      for (String name : Replies.texts(names.get(i))) {
        requests.add(keyspace.repeatable(Scripts.PRUNE, name, (Object) tag));
      }
    }
    keyspace.client.callAll(requests);
  }

  void drop(List<String> names) {
    drop(names, null);
  }

  private void drop(List<String> names, byte @Nullable [] tag) {
    byte[] reports = Scripts.flag(how != Drop.SILENTLY);
    Object[] arguments =
        tag == null ? new Object[] {spared, reports} : new Object[] {spared, reports, tag};
    try {
      dropped +=
          keyspace.callEach(Scripts.DROP, names, arguments).stream()
              .filter(Scripts::succeeded)
              .count();
    } finally {
      names.forEach(onDrop);
    }
  }

  /** Removes all that the servers hold for the cache. */
  void destroy() {
    try {
      clear(this::drop);
      keyspace.client.call(Request.command(CommandType.UNLINK, keyspace.layout.mark()));
      for (Part part : List.of(Part.CONTROL, Part.LOG, Part.DUE, Part.SHADOW)) {
        keyspace.callEachBucket(
            bucket -> Request.command(CommandType.UNLINK, keyspace.layout.key(part, bucket)));
      }
    } catch (ServerException e) {
      throw e.with(Outcome.UNKNOWN);
    }
  }
}
