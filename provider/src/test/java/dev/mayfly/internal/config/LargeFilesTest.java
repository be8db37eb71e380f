package dev.mayfly.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LargeFilesTest extends SettingsFixture {
  @ParameterizedTest
  @ValueSource(ints = {101, 1000, 100_000})
  void deepNestingIsRefused(int depth) {
    for (String body :
        List.of(
            "a {".repeat(depth) + "}".repeat(depth),
            "a = " + "[".repeat(depth) + "]".repeat(depth),
            "a" + ".a".repeat(depth) + " = 1")) {
      assertRefused(() -> hocon(body))
          .withMessageContaining("shop.conf")
          .withMessageContaining("more than 100 deep");
    }
  }

  @Test
  void eachOfThousandsOfCachesFindsItsPattern() {
    Properties many = new Properties();
    for (int i = 1; i <= 3000; i++) {
      many.put("mayfly.caches.com.shop.*.t" + i + ".max-entries", i);
      many.put("mayfly.caches.com.shop.Order.t" + i + ".statistics", true);
    }
    Settings settings = load(NO_FILE, LOADER, many);

    for (int i = 1; i <= 3000; i++) {
      assertThat(cache(settings, "com.shop.Order.t" + i).getMaxEntries()).hasValue(i);
    }
  }

  @Test
  void indexFindsWhatTryingEveryPatternWould() {
    Random random = new Random(7);
    for (int round = 0; round < 300; round++) {
      List<NamePattern> patterns =
          Stream.generate(
                  () -> new NamePattern(text(random, "ab*", 3) + "*" + text(random, "ab", 3)))
              .limit(8)
              .toList();
      String name = text(random, "ab", 7);

      assertThat(new PatternIndex(patterns).mostSpecificFor(name))
          .isEqualTo(
              patterns.stream()
                  .filter(it -> it.matches(name))
                  .min(NamePattern.MOST_SPECIFIC_FIRST));
    }
  }

  private static String text(Random random, String alphabet, int maxLength) {
    return random
        .ints(random.nextInt(maxLength + 1), 0, alphabet.length())
        .mapToObj(i -> alphabet.substring(i, i + 1))
        .collect(Collectors.joining());
  }
}
