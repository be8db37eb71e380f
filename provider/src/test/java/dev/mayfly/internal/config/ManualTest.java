package dev.mayfly.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest extends SettingsFixture {
  private static String page() throws IOException {
    return Files.readString(Path.of("../docs/configuration.md"));
  }

  @Test
  void everySettingHasARowInATable() throws IOException {
    assertThat(page())
        .contains(
            Stream.concat(ManagerSettings.NAMES.stream(), SectionParser.NAMES.stream())
                .map(name -> "| `" + name + "` |")
                .toList());
  }

  @Test
  void everyWholeExampleLoads() throws IOException {
    var examples = Pattern.compile("(?s)```(hocon|properties)\\R(mayfly.*?)```").matcher(page());

    assertThat(examples.results())
        .isNotEmpty()
        .allSatisfy(
            example -> {
              String name = example.group(1).equals("hocon") ? "a.conf" : "a.properties";
              assertThat(file(name, example.group(2)).declaredCaches()).isNotEmpty();
            });
  }
}
