package dev.mayfly.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the pages at the repository's root and under {@code docs} to the code. */
class DocsTest {
  private static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();

  static List<Path> pages() throws IOException {
    List<Path> pages = new ArrayList<>();
    for (Path folder : List.of(ROOT, ROOT.resolve("docs"))) {
      try (var files = Files.newDirectoryStream(folder, "*.md")) {
        files.forEach(pages::add);
      }
    }
    return pages;
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyJavaBlockQuotesCompiledCode(Path page) throws IOException {
    assertThat(new Page(page).staleExamples(ROOT)).as("examples in %s", page).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyRelativeLinkResolves(Path page) throws IOException {
    assertThat(new Page(page).brokenLinks()).as("broken links in %s", page).isEmpty();
  }
}
