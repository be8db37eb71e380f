package dev.mayfly.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

final class MicrometerTest {
  @RegisterExtension
  static final RunningLibrary library = new RunningLibrary("--spring.profiles.active=file");

  @Test
  void jcacheBinderReadsTheCounts() {
    Catalog catalog = library.bean(Catalog.class);

    List.of("1", "1", "1", "1", "1", "2", "3").forEach(isbn -> catalog.title(isbn, () -> "Dune"));
    catalog.rename("1", "Emma");
    catalog.rename("2", "Emma");
    catalog.withdraw("1");

    assertThat(meter("cache.gets", "result", "hit")).isEqualTo(4);
    assertThat(meter("cache.gets", "result", "miss")).isEqualTo(3);
    assertThat(meter("cache.puts")).isEqualTo(5);
    assertThat(meter("cache.removals")).isEqualTo(1);
  }

  private static double meter(String name, String... tags) {
    MeterRegistry registry = library.bean(MeterRegistry.class);
    return registry
        .get(name)
        .tag("cache", "titles")
        .tags(tags)
        .meter()
        .measure()
        .iterator()
        .next()
        .getValue();
  }
}
