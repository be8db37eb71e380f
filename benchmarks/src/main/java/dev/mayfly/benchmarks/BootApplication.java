package dev.mayfly.benchmarks;

import java.util.Map;
import java.util.function.Supplier;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.support.GenericApplicationContext;

/** A Spring Boot application with caching and one bean. */
@EnableAutoConfiguration
@EnableCaching
final class BootApplication {
  private BootApplication() {}

  /** Starts one, and returns the proxy of its bean. */
  static <T> T start(Map<String, Object> settings, Class<T> type, Supplier<T> bean) {
    return new SpringApplicationBuilder(BootApplication.class)
        .bannerMode(Banner.Mode.OFF)
        .properties(settings)
        .initializers((GenericApplicationContext context) -> context.registerBean(type, bean))
        .run()
        .getBean(type);
  }
}
