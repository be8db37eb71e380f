package dev.mayfly.examples.shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.cache.autoconfigure.JCachePropertiesCustomizer;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
final class ShopTest {
  @Test
  void tourShowsStatementsSavedAndEntriesExpiring(CapturedOutput output) {
    // Time stands still, except for one leap when the tour begins to wait.
    Instant start = Instant.parse("2030-01-01T00:00:00Z");
    InstantSource clock =
        () -> output.getOut().contains("Nobody reads") ? start.plus(Duration.ofHours(1)) : start;
    JCachePropertiesCustomizer useClock = settings -> settings.put("mayfly.time-source", clock);
    SpringApplication shop = new SpringApplication(Shop.class);
    shop.addInitializers(context -> context.getBeanFactory().registerSingleton("clock", useClock));

    shop.run().close();

    String query = "100 x @Cacheable query: 1 SQL run, 99 saved";
    String find = "100 x Hibernate find: 1 SQL run, 99 saved";
    assertThat(output.getOut())
        .containsSubsequence(
            "100 x page of entities: 1 SQL run, 99 saved",
            "100 x plain DTO: 1 SQL run, 99 saved",
            "100 x ResponseEntity: 1 SQL run, 99 saved",
            "the cheapest tea still costs 380")
        .containsSubsequence(query, find, "expired in quotes: tea", query, find)
        .containsSubsequence(find, "expired in products", find);
  }
}
