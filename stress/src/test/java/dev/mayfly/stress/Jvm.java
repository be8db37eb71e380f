package dev.mayfly.stress;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Runs a program in a JVM of its own, on the tests' class path. */
final class Jvm {
  private Jvm() {}

  /** Leaves out folders that do not exist, over which jcstress stumbles. */
  private static String classPath() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> Files.exists(Path.of(entry)))
        .collect(Collectors.joining(File.pathSeparator));
  }

  /** Runs in {@code target/<folder>}, and returns the output, which it also relays. */
  static String runToSuccess(String folder, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", classPath()));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command)
            .directory(Files.createDirectories(Path.of("target", folder)).toFile())
            .redirectErrorStream(true)
            .start();
    try {
      String output =
          process.inputReader().lines().peek(System.out::println).collect(Collectors.joining("\n"));
      assertThat(process.waitFor()).as("the exit code of %s", folder).isZero();
      return output;
    } finally {
      process.destroy();
    }
  }
}
