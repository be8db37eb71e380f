package dev.mayfly.cdi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import jakarta.annotation.PreDestroy;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.interceptor.InvocationContext;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.List;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CacheInvocationContext;
import javax.cache.annotation.CacheInvocationParameter;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CacheKeyGenerator;
import javax.cache.annotation.CacheKeyInvocationContext;
import javax.cache.annotation.CacheMethodDetails;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheResolver;
import javax.cache.annotation.CacheResolverFactory;
import javax.cache.annotation.CacheResult;
import javax.cache.annotation.CacheValue;
import javax.cache.annotation.GeneratedCacheKey;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.Test;

class CollaboratorsTest extends WeldFixture {
  @Singleton
  static class Tenant {
    String name = "north";
    final List<String> log = new ArrayList<>();
  }

  record TenantKey(String tenant, Object id) implements GeneratedCacheKey {}

  static class TenantKeys implements CacheKeyGenerator {
    @Inject Tenant tenant;

    @Override
    public GeneratedCacheKey generateCacheKey(CacheKeyInvocationContext<?> call) {
      return new TenantKey(tenant.name, call.getKeyParameters()[0].getValue());
    }

    @PreDestroy
    void destroy() {
      tenant.log.add("destroyed");
    }
  }

  @Singleton
  static class RecordingKeys implements CacheKeyGenerator {
    CacheKeyInvocationContext<?> last;

    @Override
    public GeneratedCacheKey generateCacheKey(CacheKeyInvocationContext<?> call) {
      last = call;
      return new TenantKey("any", 0);
    }
  }

  static class TenantCaches implements CacheResolverFactory {
    @Inject Tenant tenant;
    @Inject CacheManager manager;

    @Override
    public CacheResolver getCacheResolver(CacheMethodDetails<?> method) {
      return resolver(method.getCacheName());
    }

    @Override
    public CacheResolver getExceptionCacheResolver(CacheMethodDetails<CacheResult> method) {
      return resolver(method.getCacheAnnotation().exceptionCacheName());
    }

    private CacheResolver resolver(String name) {
      tenant.log.add(name);
      return new CacheResolver() {
        @Override
        public <K, V> Cache<K, V> resolveCache(CacheInvocationContext<? extends Annotation> call) {
          return manager.getCache(tenant.name + "." + name);
        }
      };
    }
  }

  @CacheDefaults(cacheName = "keyed", cacheKeyGenerator = TenantKeys.class)
  static class Keyed {
    int calls;

    @CacheResult
    int count(int id) {
      return ++calls;
    }

    @CachePut(cacheName = "own", cacheKeyGenerator = RecordingKeys.class)
    void put(String note, @CacheKey int id, @CacheValue String value) {}
  }

  @CacheDefaults(cacheResolverFactory = TenantCaches.class)
  static class Resolved {
    int calls;

    @CacheResult(cacheName = "counts", exceptionCacheName = "failures")
    int count() {
      return ++calls;
    }
  }

  private Tenant tenant() {
    return container.select(Tenant.class).get();
  }

  @Test
  void generatorThatIsNoBeanIsInjectedAndDestroyed() {
    Keyed bean = start(Keyed.class, Tenant.class);
    Tenant tenant = tenant();
    bean.count(7);
    tenant.name = "south";

    assertThat(bean.count(7)).isEqualTo(2);
    assertThat(cache("keyed").get(new TenantKey("north", 7))).isEqualTo(1);
    container.close();
    assertThat(tenant.log).containsExactly("destroyed");
  }

  @Test
  void methodsOwnGeneratorIsTheBeanAndSeesTheWholeCall() {
    Keyed bean = start(Keyed.class, Tenant.class, RecordingKeys.class);
    bean.put("note", 7, "value");

    var call = container.select(RecordingKeys.class).get().last;
    assertThat(call.getCacheName()).isEqualTo("own");
    assertThat(call.getTarget()).isSameAs(bean);
    assertThat(call.getMethod().getName()).isEqualTo("put");
    assertThat(call.getCacheAnnotation()).isInstanceOf(CachePut.class);
    assertThat(call.getAnnotations()).containsExactly(call.getCacheAnnotation());
    assertThat(call.getAllParameters())
        .extracting(CacheInvocationParameter::getValue)
        .containsExactly("note", 7, "value");
    assertThat(call.getKeyParameters())
        .singleElement()
        .returns(1, CacheInvocationParameter::getParameterPosition)
        .returns(int.class, CacheInvocationParameter::getRawType);
    assertThat(call.getValueParameter().getAnnotations())
        .singleElement()
        .isInstanceOf(CacheValue.class);
    assertThat(call.unwrap(InvocationContext.class).getMethod()).isEqualTo(call.getMethod());
    assertThatIllegalArgumentException().isThrownBy(() -> call.unwrap(String.class));
  }

  @Test
  void factoryIsAskedOncePerMethodAndItsResolverOnEachCall() {
    Resolved bean = start(Resolved.class, Tenant.class);
    for (String name :
        List.of("north.counts", "north.failures", "south.counts", "south.failures")) {
      manager().createCache(name, new MutableConfiguration<>());
    }

    assertThat(bean.count()).isEqualTo(1);
    tenant().name = "south";
    assertThat(bean.count()).isEqualTo(2);
    tenant().name = "north";
    assertThat(bean.count()).isEqualTo(1);
    assertThat(tenant().log).containsExactly("counts", "failures");
  }
}
