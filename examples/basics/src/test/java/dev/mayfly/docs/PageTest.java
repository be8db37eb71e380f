package dev.mayfly.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageTest {
  private static final String SOURCE = "app/src/main/java/App.java";
  private static final String MARKER = "<!-- source: " + SOURCE + " -->\n";

  @TempDir Path root;

  @BeforeEach
  void writeSource() throws IOException {
    Files.createDirectories(root.resolve(SOURCE).getParent());
    Files.writeString(root.resolve(SOURCE), "  one();\n\n  two();\n  three();\n");
  }

  @Test
  void quotationMayDifferInIndentationAndBlankLines() throws IOException {
    assertThat(page(MARKER + "```java\none();\ntwo();\n```\n").staleExamples(root)).isEmpty();
  }

  @Test
  void quotationThatSkipsALineIsStale() throws IOException {
    assertThat(page(MARKER + "```java\none();\nthree();\n```\n").staleExamples(root))
        .containsExactly("line 2: the block is not a run of lines from " + SOURCE);
  }

  @Test
  void onlyJavaBlocksNeedAMarker() throws IOException {
    assertThat(page("```sh\nls\n```\n\n```java\none();\n```\n").staleExamples(root))
        .singleElement()
        .asString()
        .startsWith("line 5: put <!-- source:");
  }

  @Test
  void sourceMustBeCompiled() throws IOException {
    assertThat(page("<!-- source: page.md -->\n```java\none();\n```\n").staleExamples(root))
        .containsExactly("line 2: page.md is not a file that the build compiles");
  }

  @Test
  void linksToMissingFilesAndHeadingsAreBroken() throws IOException {
    Page page =
        page(
            """
            # The `hz` setting
            [ok](app) [ok](#the-hz-setting) [ok](https://example.com/x) `a[0](code)`
            [bad](gone.md) ![bad](gone.svg) [bad](page.md#gone)

            [bad]: gone.txt
            """);
    assertThat(page.brokenLinks())
        .containsExactly("gone.md", "gone.svg", "page.md#gone", "gone.txt");
  }

  private Page page(String text) throws IOException {
    return new Page(Files.writeString(root.resolve("page.md"), text));
  }
}
