package dev.mayfly.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.mayfly.Lifetime;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.ToIntBiFunction;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.Factory;
import javax.cache.configuration.FactoryBuilder;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryCreatedListener;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryEventFilter;
import javax.cache.expiry.EternalExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.integration.CacheLoader;
import org.junit.jupiter.api.Test;

public class UserClassesTest extends SettingsFixture {
  public static class Loader implements CacheLoader<Object, Object> {
    @Override
    public Object load(Object key) {
      return key;
    }

    @Override
    public Map<Object, Object> loadAll(Iterable<?> keys) {
      return Map.of();
    }
  }

  public static class PolicyFactory implements Factory<ExpiryPolicy> {
    @Override
    public ExpiryPolicy create() {
      return new EternalExpiryPolicy();
    }
  }

  public static class Functions
      implements ToIntBiFunction<Object, Object>, BiFunction<Object, Object, Lifetime> {
    @Override
    public int applyAsInt(Object key, Object value) {
      return 3;
    }

    @Override
    public Lifetime apply(Object key, Object value) {
      return Lifetime.FOREVER;
    }
  }

  public static class Broken extends Functions {
    public Broken() {
      throw new IllegalStateException("no database");
    }
  }

  public static class Audit
      implements CacheEntryCreatedListener<Object, Object>, CacheEntryEventFilter<Object, Object> {
    @Override
    public void onCreated(Iterable<CacheEntryEvent<?, ?>> events) {}

    @Override
    public boolean evaluate(CacheEntryEvent<?, ?> event) {
      return true;
    }
  }

  private static String quoted(Class<?> type) {
    return '"' + type.getName() + '"';
  }

  @Test
  void eachCacheGetsALoaderOfItsOwnAndReadsThroughIt() {
    var resolved = cache(given("mayfly.defaults.loader", Loader.class), "a");
    var factory = resolved.getCacheLoaderFactory();

    assertThat(factory.create()).isInstanceOf(Loader.class).isNotSameAs(factory.create());
    assertThat(resolved.isReadThrough()).isTrue();
  }

  @Test
  void classMayBeAFactory() {
    var resolved =
        cache(
            given(
                "mayfly.defaults.expiry-policy", PolicyFactory.class,
                "mayfly.defaults.writer", PolicyFactory.class),
            "a");

    assertThat(resolved.getExpiryPolicyFactory().create()).isInstanceOf(EternalExpiryPolicy.class);
    assertRefused(() -> resolved.getCacheWriterFactory().create())
        .withMessageContainingAll("mayfly.defaults.writer", "did not create");
  }

  @Test
  void weigherAndLifetimeAreNamedByClass() {
    var resolved =
        cache(
            given(
                "mayfly.defaults.weigher",
                Functions.class,
                "mayfly.caches.a.lifetime",
                Functions.class,
                "mayfly.caches.a.expire-after-write",
                "1m",
                "mayfly.caches.a.max-weight",
                "10"),
            "a");

    assertThat(resolved.getWeigher().orElseThrow().applyAsInt("k", "v")).isEqualTo(3);
    assertThat(resolved.getLifetime().orElseThrow().apply("k", "v")).isEqualTo(Lifetime.FOREVER);
    assertThat(resolved.getExpiryPolicyFactory()).hasToString("expire-after-write=PT1M");
  }

  @Test
  void weigherWithoutMaxWeightIsUnusedIfInheritedAndAMistakeIfNot() {
    assertThat(cache(given("mayfly.defaults.weigher", Functions.class), "a")).isEqualTo(OPEN);
    assertRefused(() -> cache(given("mayfly.caches.a.weigher", Functions.class), "a"))
        .withMessageContaining("no max-weight");
  }

  @Test
  void failingConstructorIsTheCause() {
    assertRefused(() -> given("mayfly.defaults.lifetime", Broken.class))
        .withMessageContaining("mayfly.defaults.lifetime")
        .havingCause()
        .withMessage("no database");
  }

  @Test
  void classesComeFromTheManagersLoader() {
    var properties = properties("mayfly.defaults.loader", Loader.class);

    assertRefused(() -> load(NO_FILE, ClassLoader.getPlatformClassLoader(), properties))
        .withMessageContaining(Loader.class.getName());
  }

  @Test
  void listenerIsAClassOrASection() {
    Settings fromFile =
        hocon(
            """
            caches.com.shop.listeners = [
              AUDIT
              { class = AUDIT, filter = AUDIT, synchronous = true, old-value-required = false }
            ]"""
                .replace("AUDIT", quoted(Audit.class)));
    String key = "mayfly.caches.com.shop.listeners.";
    Settings fromProperties =
        given(
            key + "0", Audit.class,
            key + "1.class", Audit.class,
            key + "1.filter", Audit.class,
            key + "1.synchronous", true,
            key + "1.old-value-required", false);

    for (Settings settings : new Settings[] {fromFile, fromProperties}) {
      assertThat(cache(settings, "com.shop").getCacheEntryListenerConfigurations())
          .extracting(
              listener -> listener.getCacheEntryListenerFactory().create() instanceof Audit,
              listener -> listener.getCacheEntryEventFilterFactory() != null,
              CacheEntryListenerConfiguration::isSynchronous,
              CacheEntryListenerConfiguration::isOldValueRequired)
          .containsExactly(tuple(true, false, false, true), tuple(true, true, true, false));
    }
  }

  @Test
  void listenersOfAFileJoinThoseOfTheCode() {
    Settings settings =
        hocon("defaults.listeners = [" + quoted(Audit.class) + "], caches.quiet.listeners = []");
    var own =
        new MutableCacheEntryListenerConfiguration<>(
            FactoryBuilder.factoryOf(Audit.class), null, false, false);
    var code = OPEN.withListener(own);

    assertThat(settings.resolve("a", code).getCacheEntryListenerConfigurations())
        .hasSize(2)
        .contains(own);
    assertThat(settings.resolve("quiet", code)).isEqualTo(code);
  }
}
