package dev.mayfly;

import static dev.mayfly.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.testing.RecordingListener;
import dev.mayfly.testing.RecordingLog;
import dev.mayfly.testing.TestCaches;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryEventFilter;
import javax.cache.event.CacheEntryListenerException;
import javax.cache.event.CacheEntryRemovedListener;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Registering listeners, and what they hear from a single writer. */
final class ListenersTest {
  @RegisterExtension final TestCaches caches = new TestCaches();
  @RegisterExtension final RecordingLog log = new RecordingLog();
  private final RecordingListener<String, Long> listener = new RecordingListener<>();
  private final MayflyCache<String, Long> cache =
      caches.create(MayflyConfiguration.of(String.class, Long.class));

  private static RecordingListener<String, Long> throwing(RuntimeException failure) {
    return new RecordingListener<>(
        event -> {
          throw failure;
        });
  }

  @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
  private List<CacheEntryListenerConfiguration<String, Long>> registered() {
    return cache.getConfiguration(MayflyConfiguration.class).getCacheEntryListenerConfigurations();
  }

  @Test
  void listenerHearsOnlyWhatHappensWhileItIsRegistered() {
    var registration = listener.synchronous();
    cache.put("k", 1L);

    cache.registerCacheEntryListener(registration);
    cache.put("k", 2L);
    cache.deregisterCacheEntryListener(registration);
    cache.put("k", 3L);
    cache.registerCacheEntryListener(registration);
    cache.remove("k");

    assertThat(listener.drain()).containsExactly("UPDATED k=1>2", "REMOVED k=3");
  }

  @Test
  void configurationIsASnapshotOfTheRegisteredListeners() {
    var registration = listener.synchronous();
    cache.registerCacheEntryListener(registration);
    var snapshot = registered();

    cache.deregisterCacheEntryListener(registration);

    assertThat(snapshot).containsExactly(registration);
    assertThat(registered()).isEmpty();
  }

  @Test
  void secondRegistrationIsRefusedAndTheFirstStands() {
    var registration = listener.synchronous();
    cache.registerCacheEntryListener(registration);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> cache.registerCacheEntryListener(registration));
    cache.put("k", 1L);

    assertThat(listener.drain()).containsExactly("CREATED k=1");
  }

  @Test
  void listenerCanDeregisterItself() {
    List<CacheEntryListenerConfiguration<String, Long>> own = new ArrayList<>();
    var once =
        new RecordingListener<String, Long>(
            event -> cache.deregisterCacheEntryListener(own.get(0)));
    own.add(once.synchronous());
    cache.registerCacheEntryListener(own.get(0));

    cache.putAll(Map.of("a", 1L, "b", 1L));

    assertThat(once.drain()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void filterHidesEventsFromItsOwnListenerOnly(boolean synchronous) {
    CacheEntryEventFilter<String, Long> even = event -> event.getValue() % 2 == 0;
    var unfiltered = new RecordingListener<String, Long>();
    cache.registerCacheEntryListener(
        new MutableCacheEntryListenerConfiguration<>(
            () -> listener, () -> even, true, synchronous));
    cache.registerCacheEntryListener(unfiltered.synchronous());

    List.of(1L, 2L, 3L, 4L).forEach(value -> cache.put("k", value));

    assertThat(listener.await(2)).containsExactly("UPDATED k=1>2", "UPDATED k=3>4");
    assertThat(unfiltered.drain()).hasSize(4);
  }

  @Test
  void removalEventCarriesItsCacheAndTheOldValue() {
    List<CacheEntryEvent<? extends String, ? extends Long>> events = new ArrayList<>();
    CacheEntryRemovedListener<String, Long> removals = heard -> heard.forEach(events::add);
    cache.registerCacheEntryListener(
        new MutableCacheEntryListenerConfiguration<>(() -> removals, null, true, true));

    cache.put("k", 1L);
    cache.remove("k");

    assertThat(events).hasSize(1);
    assertThat((Object) events.get(0).getSource()).isSameAs(cache);
    assertThat(events.get(0).isOldValueAvailable()).isTrue();
    assertThat(events.get(0).getOldValue()).isEqualTo(1L);
    assertThat(events.get(0).getValue()).isEqualTo(1L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void listenerCanPutBackTheKeyThatExpired(boolean synchronous) {
    var renewing =
        new RecordingListener<String, Long>(
            event -> {
              if (event.startsWith("EXPIRED")) {
                cache.put("k", 2L);
              }
            });
    cache.registerCacheEntryListener(
        synchronous ? renewing.synchronous() : renewing.asynchronous());
    cache.put("k", 1L);

    cache.expire("k", Duration.ZERO);

    assertThat(renewing.await(3)).containsExactly("CREATED k=1", "EXPIRED k=1", "CREATED k=2");
    assertThat(cache.get("k")).isEqualTo(2);
  }

  @Test
  void throwingListenerCostsABulkWriteNoEntryAndOtherListenersNoEvent() {
    var failure = new CacheEntryListenerException();
    cache.registerCacheEntryListener(throwing(failure).synchronous());
    cache.registerCacheEntryListener(listener.synchronous());

    assertThatThrownBy(() -> cache.putAll(Map.of("a", 1L, "b", 1L, "c", 1L))).isSameAs(failure);
    assertThat(cache.size()).isEqualTo(3);
    assertThatThrownBy(cache::removeAll).isSameAs(failure);
    assertThat(cache.size()).isZero();
    assertThat(listener.drain()).hasSize(6).doesNotHaveDuplicates();
  }

  @Test
  void throwingAsynchronousListenerIsLoggedWithoutTheKeyAndKeepsHearing() {
    var broken = throwing(new IllegalStateException());
    cache.registerCacheEntryListener(broken.asynchronous());

    cache.put("secret", 1L);
    cache.put("secret", 2L);

    assertThat(broken.await(2)).containsExactly("CREATED secret=1", "UPDATED secret=1>2");
    eventually("both failures are logged", () -> log.messages().size() == 2);
    assertThat(log.messages())
        .allMatch(line -> line.contains("'orders'") && !line.contains("secret"));
  }

  @Test
  void readerIsNotToldThatAnExpiryListenerThrew() {
    cache.set("k", 1L, Lifetime.of(Duration.ofSeconds(1)));
    cache.registerCacheEntryListener(throwing(new IllegalStateException()).synchronous());
    caches.clock.advance(Duration.ofSeconds(1));

    assertThat(cache.get("k")).isNull();
    assertThat(log.messages()).singleElement().asString().contains("EXPIRED");
  }
}
