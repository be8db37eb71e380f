package dev.mayfly.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class FatJarIT {
  @Test
  void springAndHibernateShareTheSettingsFileInsideTheJar(@TempDir Path temp) throws Exception {
    Path folder = Files.createDirectory(temp.resolve("name with spaces"));
    Path jar = Files.copy(Path.of(System.getProperty("fat-jar")), folder.resolve("library.jar"));
    Path output = temp.resolve("output.txt");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                jar.toString(),
                "--spring.profiles.active=file")
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("the application ended").isTrue();
    } finally {
      process.destroyForcibly();
    }

    assertThat(Files.readString(output))
        .contains(
            "uri: jar:nested:",
            "one manager: true",
            "cached shelf: SCIENCE",
            "statements to find: 0",
            "bound of titles: 123",
            "bound of books: 456");
    assertThat(process.exitValue()).isZero();
  }
}
