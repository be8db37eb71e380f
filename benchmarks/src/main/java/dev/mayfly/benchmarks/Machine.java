package dev.mayfly.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** What the figures were measured on. */
final class Machine {
  private Machine() {}

  /** Returns a Markdown list. */
  static String describe(Options options) throws IOException {
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return """
    - %s, %d cores, %d GiB, %s
    - %s %s, with `%s` and a heap of fixed size
    - %s
    """
        .formatted(
            processor(),
            system.getAvailableProcessors(),
            Math.round(system.getTotalMemorySize() / Math.pow(2, 30)),
            system.getName(),
            System.getProperty("java.vm.name"),
            System.getProperty("java.version"),
            String.join(" ", options.jvmFlags()),
            versions());
  }

  private static String processor() throws IOException {
    Path cpuinfo = Path.of("/proc/cpuinfo");
    return (Files.exists(cpuinfo) ? Files.readString(cpuinfo) : "")
        .lines()
        .filter(line -> line.startsWith("model name"))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst()
        .orElse(System.getProperty("os.arch"));
  }

  private static String versions() throws IOException {
    try (InputStream in =
        Objects.requireNonNull(Machine.class.getResourceAsStream("versions.txt"))) {
      return new String(in.readAllBytes(), UTF_8).strip();
    }
  }
}
