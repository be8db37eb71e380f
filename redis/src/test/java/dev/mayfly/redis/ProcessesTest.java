package dev.mayfly.redis;

import static dev.mayfly.redis.Instances.UNTYPED;
import static dev.mayfly.redis.Waiting.eventually;
import static dev.mayfly.redis.Waiting.inBackground;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.MayflyCache;
import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingSource;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
final class ProcessesTest {
  @RegisterExtension static final SharedServer server = new SharedServer();
  @AutoClose private static Peer peer;

  @RegisterExtension final Instances instances = new Instances();
  private final String namespace = instances.namespace;
  private final MayflyCache<Object, Object> cache = instances.cache(server.uri(), UNTYPED);

  @BeforeAll
  static void startPeer() throws IOException {
    peer = new Peer(server.uri());
  }

  @Test
  void incrementsAndProcessorsLoseNothingAndRunOnce() {
    peer.tell("count " + namespace);
    eventually(() -> assertThat(cache.containsKey("k")).isTrue());

    assertThat(Peer.count(cache)).isEqualTo(1000);
    assertThat(peer.hear()).isEqualTo("1000");
    assertThat(cache.get("k")).isEqualTo(4000L);
  }

  @Test
  void oneLoadServesConcurrentMisses() {
    var source = new RecordingSource<Object, Object>(key -> "loaded twice");
    var loading = instances.cache(server.uri(), source.behind(UNTYPED.withStatistics(true)));
    assertThat(peer.ask("load " + namespace)).isEqualTo("holding");

    var reads = Stream.generate(() -> inBackground(() -> loading.get("k"))).limit(4).toList();
    eventually(() -> assertThat(loading.statistics().misses()).isEqualTo(4));
    assertThat(peer.ask("loaded once")).isEqualTo("loaded once");

    assertThat(reads).map(CompletableFuture::join).containsOnly("loaded once");
    assertThat(source.drain()).isEmpty();
  }

  @Test
  void listenerHearsAnotherProcessInOrderAndThenTheExpiry() {
    var listener = new RecordingListener<Object, Object>();
    cache.registerCacheEntryListener(listener.synchronous());

    assertThat(peer.ask("write " + namespace)).isEqualTo("done");

    assertThat(listener.await(3))
        .map(line -> line.replaceAll(" SimpleKey \\[MONDAY.*]", ""))
        .containsExactly("CREATED=1", "UPDATED=1>2", "EXPIRED=2");
  }

  @Test
  void keyHasOneNameInEveryProcess() {
    cache.put(Peer.SPRING_KEY, "found");

    assertThat(peer.ask("read " + namespace)).isEqualTo("found");
  }

  @Test
  void killedHolderBlocksItsKeyOnlyForTheLease() throws IOException {
    try (Peer doomed = new Peer(server.uri())) {
      assertThat(doomed.ask("hold " + namespace + " 500ms")).isEqualTo("holding");
    }
    Waiting.until(System.currentTimeMillis() + 500);

    var impatient = instances.cache(server.uri(), UNTYPED, "claim-timeout=1ms");
    eventually(() -> assertThat(impatient.putIfAbsent("k", "next")).isTrue());
  }

  @Test
  void holderFrozenPastItsLeaseChangesNothing() {
    assertThat(peer.ask("hold " + namespace + " 300ms")).isEqualTo("holding");
    peer.signal("STOP");
    try {
      cache.put("k", "newer");
    } finally {
      peer.signal("CONT");
    }

    assertThat(peer.ask("stale")).contains("lost its lease", "Nothing was written.");
    assertThat(cache.get("k")).isEqualTo("newer");
  }
}
