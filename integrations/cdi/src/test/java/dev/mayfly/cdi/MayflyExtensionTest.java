package dev.mayfly.cdi;

import static java.lang.annotation.RetentionPolicy.RUNTIME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.SessionScoped;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.se.SeContainerInitializer;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InterceptorBinding;
import jakarta.interceptor.InvocationContext;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.annotation.Retention;
import java.net.URI;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.annotation.CacheResult;
import org.junit.jupiter.api.Test;

class MayflyExtensionTest extends WeldFixture {
  @Test
  void containerFindsTheExtensionByItself() {
    container = SeContainerInitializer.newInstance().addBeanClasses(Catalog.class).initialize();
    Catalog catalog = container.select(Catalog.class).get();

    catalog.rename("1", "Emma");
    catalog.changeBehindTheCache("1", "changed");

    assertThat(catalog.title("1")).isEqualTo("Emma");
  }

  @Test
  void defaultManagerHoldsTheCachesAndClosesWithTheContainer() {
    start(Catalog.class).rename("1", "Emma");
    CacheManager manager = Caching.getCachingProvider().getCacheManager();
    assertThat(manager.getCacheNames()).containsExactly("titles");

    container.close();

    assertThat(manager.isClosed()).isTrue();
  }

  @ApplicationScoped
  static class Managers {
    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());

    @Produces
    @ApplicationScoped
    CacheManager open() {
      var settings = new Properties();
      settings.put("mayfly.caches.titles.expire-after-write", "10m");
      settings.put("mayfly.time-source", (InstantSource) now::get);
      return Caching.getCachingProvider().getCacheManager(URI.create("shop"), null, settings);
    }

    void close(@Disposes CacheManager manager) {
      manager.close();
    }

    void advanceSeconds(long seconds) {
      now.updateAndGet(time -> time.plusSeconds(seconds));
    }
  }

  @Test
  void applicationsOwnManagerAndItsSettingsApply() {
    Catalog catalog = start(Catalog.class, Managers.class);
    Managers managers = container.select(Managers.class).get();
    catalog.rename("1", "Emma");
    catalog.changeBehindTheCache("1", "changed");

    managers.advanceSeconds(599);
    assertThat(catalog.title("1")).isEqualTo("Emma");
    managers.advanceSeconds(1);
    assertThat(catalog.title("1")).isEqualTo("changed");
  }

  @InterceptorBinding
  @Retention(RUNTIME)
  @interface Forbidden {}

  @Forbidden
  @Interceptor
  @Priority(Interceptor.Priority.APPLICATION)
  static class Guard {
    @AroundInvoke
    Object refuse(InvocationContext call) {
      throw new SecurityException(call.getMethod().getName());
    }
  }

  static class Guarded {
    @CacheResult(cacheName = "secrets")
    String open() {
      return "secret";
    }

    @Forbidden
    @CacheResult(cacheName = "secrets")
    String guarded() {
      return "secret";
    }
  }

  @Test
  void hitDoesNotSkipTheApplicationsInterceptors() {
    Guarded bean = start(Guarded.class, Guard.class);
    bean.open();
    assertThatThrownBy(bean::guarded).isInstanceOf(SecurityException.class);
  }

  static class Cart implements Serializable {
    private static final long serialVersionUID = 1;

    private int calls;

    @CacheResult
    int total() {
      return ++calls;
    }
  }

  @SessionScoped
  static class Session implements Serializable {
    private static final long serialVersionUID = 1;

    @CacheResult
    String user() {
      return "ada";
    }
  }

  @Test
  void beanStillUsesItsCacheAfterPassivation() throws Exception {
    // The container refuses to start if the session bean's interceptor cannot be passivated.
    Cart cart = start(Cart.class, Session.class);
    cart.total();
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(cart);
    }

    try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      assertThat(((Cart) in.readObject()).total()).isEqualTo(1);
    }
  }
}
