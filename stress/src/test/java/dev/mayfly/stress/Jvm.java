package dev.mayfly.stress;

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

  /** Runs in {@code target/<folder>}, relays the output, and returns the exit code. */
  static int run(String folder, String... arguments) throws IOException, InterruptedException {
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
      process.inputReader().lines().forEach(System.out::println);
      return process.waitFor();
    } finally {
      process.destroy();
    }
  }
}
