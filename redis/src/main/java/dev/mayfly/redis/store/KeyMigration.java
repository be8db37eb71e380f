package dev.mayfly.redis.store;

import dev.mayfly.internal.store.Claim;
import dev.mayfly.internal.store.Store;
import dev.mayfly.internal.time.Expiry;
import dev.mayfly.redis.client.Replies;
import dev.mayfly.redis.client.Request;
import dev.mayfly.redis.client.Scan;
import dev.mayfly.redis.client.ServerException;
import dev.mayfly.redis.format.Format;
import dev.mayfly.redis.format.Records;
import dev.mayfly.redis.store.Keyspace.Snapshot;
import io.lettuce.core.protocol.CommandType;
import java.util.List;

/**
 * Moves the entries whose keys release 0.1.0 named by more, or by less, than their {@code equals}
 * reads. It runs before a cache first uses such a key, so a cache of usual keys never pays for it.
 */
final class KeyMigration implements Runnable {
  /*
   * Calls wait for it, or an entry could arrive under its new name after that was evicted. For the
   * same reason instances take turns, by claiming a key that is never written. An entry is written
   * before it is dropped, so a run that is cut short loses nothing. UpgradeTest covers it.
   */

  private static final String TURN = "dev.mayfly: moving the entries of release 0.1.0";
  private static final int RECORDS_PER_TRIP = 16;

  private final Store<Object, ?> store;
  private final Keyspace keyspace;
  private final Format<?, ?> format;

  /** What the server's mark says once it has run. Another key codec calls for another run. */
  private final String naming;

  private volatile boolean done;

  @SuppressWarnings("unchecked") // A claim that writes nothing asks only for its key's name.
  KeyMigration(Store<?, ?> store, Keyspace keyspace, Format<?, ?> format, String keyCodec) {
    this.store = (Store<Object, ?>) store;
    this.keyspace = keyspace;
    this.format = format;
    naming = "key-codec = " + keyCodec;
  }

  @Override
  public void run() {
    if (done) {
      return;
    } else if (!isMarked()) {
      try (Claim<Object> turn = store.claim(TURN, /* wait= */ true)) {
        if (!done && !isMarked()) {
          moveAll();
          done = true;
        }
      }
    }
    done = true;
  }

  private boolean isMarked() {
    Object mark = keyspace.client.call(Request.command(CommandType.GET, keyspace.layout.mark()));
    return mark != null && Replies.text(mark).equals(naming);
  }

  private void moveAll() {
    int work = 0;
    for (Scan scan = keyspace.scan(); scan.hasNext(); work++) {
      List<String> names = Keyspace.namesIn(scan.next()).stream().filter(Format::holdsKey).toList();
      for (int from = 0; from < names.size(); from += RECORDS_PER_TRIP) {
        work += move(names.subList(from, Math.min(names.size(), from + RECORDS_PER_TRIP)));
      }
    }
    // One page with nothing to move is as quickly scanned again, and leaves a new server clean.
    if (work > 1) {
      mark();
    }
  }

  /** Returns how many of the entries had another name. */
  private int move(List<String> names) {
    List<Snapshot> snapshots = keyspace.snapshots(names).await();
    int moved = 0;
    for (int i = 0; i < names.size(); i++) {
      String oldName = names.get(i);
      byte[] record = snapshots.get(i).record();
      String name = record == null ? oldName : format.presentNameOf(oldName, record);
      if (record != null && !oldName.equals(name)) {
        if (name != null) {
          writeIfAbsent(name, record, snapshots.get(i).deadline());
        }
        Removal.silent(keyspace).drop(List.of(oldName));
        moved++;
      }
    }
    return moved;
  }

  /** An entry that is already there, or claimed, is at least as new. */
  private void writeIfAbsent(String name, byte[] record, long deadline) {
    var expiry = new Expiry(Expiry.Kind.AT, deadline, Records.isExplicit(record));
    keyspace.client.call(
        keyspace.write(
            Scripts.WRITE, name, record, Scripts.expiry(expiry), Scripts.NOTHING, Scripts.NOTHING));
  }

  private void mark() {
    try {
      keyspace.client.call(Request.command(CommandType.SET, keyspace.layout.mark(), naming));
    } catch (ServerException e) {
      // A full server must still answer reads. The next start then scans again.
      if (!e.isFull()) {
        throw e;
      }
    }
  }
}
