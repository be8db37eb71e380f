package dev.mayfly.docs;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Markdown page, which can tell where it has fallen out of step with the repository. */
final class Page {
  private static final Pattern CODE_BLOCK =
      Pattern.compile("(?m)(?:^ *<!-- source: (\\S+) -->\\R)?^ *```(\\w*).*\\R((?s:.*?))^ *```");
  private static final Pattern COMPILED = Pattern.compile(".*/src/(main|test)/java/.*\\.java");
  private static final Pattern CODE_SPAN = Pattern.compile("`[^`\\n]*`");
  private static final Pattern LINK =
      Pattern.compile("(?m)(?:]\\(|^\\[[^]]+]: +|\\b(?:src|href)=\")([^\\s)\"]+)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ +(.*)$");

  private final Path file;
  private final String text;

  Page(Path file) throws IOException {
    this.file = file;
    this.text = Files.readString(file);
  }

  /** Returns a complaint for each Java block that is not a quotation from compiled code. */
  List<String> staleExamples(Path root) throws IOException {
    List<String> problems = new ArrayList<>();
    for (Matcher block = CODE_BLOCK.matcher(text); block.find(); ) {
      if (!block.group(2).equalsIgnoreCase("java")) {
        continue;
      }
      String source = block.group(1);
      String where = "line " + text.substring(0, block.end(2)).lines().count() + ": ";
      if (source == null) {
        problems.add(where + "put <!-- source: path/from/root/File.java --> above the block");
      } else if (!COMPILED.matcher(source).matches() || !Files.exists(root.resolve(source))) {
        problems.add(where + source + " is not a file that the build compiles");
      } else if (!quotes(block.group(3), Files.readString(root.resolve(source)))) {
        problems.add(where + "the block is not a run of lines from " + source);
      }
    }
    return problems;
  }

  /** Returns each relative link whose file or heading does not exist. */
  List<String> brokenLinks() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Matcher link = LINK.matcher(CODE_SPAN.matcher(prose()).replaceAll("")); link.find(); ) {
      URI uri = URI.create(link.group(1));
      if (!uri.isAbsolute() && !resolves(uri)) {
        broken.add(link.group(1));
      }
    }
    return broken;
  }

  private boolean resolves(URI link) throws IOException {
    Path target = link.getPath().isEmpty() ? file : file.resolveSibling(link.getPath());
    if (!Files.exists(target)) {
      return false;
    }
    boolean toHeading = link.getFragment() != null && target.toString().endsWith(".md");
    return !toHeading || new Page(target).anchors().contains(link.getFragment());
  }

  private List<String> anchors() {
    return HEADING.matcher(prose()).results().map(Page::anchor).toList();
  }

  /** Returns the anchor that GitHub gives a heading. */
  private static String anchor(MatchResult heading) {
    String title = heading.group(1).strip().toLowerCase(Locale.ROOT);
    return title.replaceAll("(?U)[^\\w -]", "").replace(' ', '-');
  }

  private String prose() {
    return CODE_BLOCK.matcher(text).replaceAll("");
  }

  private static boolean quotes(String block, String source) {
    return !block.isBlank() && Collections.indexOfSubList(lines(source), lines(block)) >= 0;
  }

  private static List<String> lines(String code) {
    return code.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
  }
}
