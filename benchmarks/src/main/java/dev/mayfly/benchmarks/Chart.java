package dev.mayfly.benchmarks;

import java.util.List;
import java.util.Locale;

/**
 * The headline rows as an SVG of small bar charts. It has no background, and its colours keep their
 * contrast on both white and near-black pages.
 */
final class Chart {
  private static final List<Contender> BARS =
      List.of(Contender.MAYFLY, Contender.CAFFEINE, Contender.EHCACHE, Contender.CACHE2K);
  private static final String ACCENT = "#1a8f78";
  private static final String GREY = "#737d88";

  private static final int COLUMNS = 2;
  private static final int PANEL_WIDTH = 420;
  private static final int PANEL_HEIGHT = 122;
  private static final int TOP = 34;
  private static final int NAME_WIDTH = 70;
  private static final int LONGEST_BAR = 270;
  private static final int LINE = 20;

  private final StringBuilder svg = new StringBuilder();

  private Chart() {}

  static String draw(List<Scores> panels) {
    var chart = new Chart();
    int height = TOP + PANEL_HEIGHT * ((panels.size() + COLUMNS - 1) / COLUMNS);
    chart.add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d'"
            + " role='img' font-family='Helvetica, Arial, sans-serif' font-size='13' fill='%3$s'>",
        COLUMNS * PANEL_WIDTH, height, GREY);
    chart.add("<title>Calls a second of Mayfly and of other JCache providers</title>");
    chart.add(
        "<text y='15'>Calls a second through javax.cache, 2 threads. Longer is faster; each panel"
            + " has its own scale.</text>");
    for (int i = 0; i < panels.size(); i++) {
      chart.panel(panels.get(i), i % COLUMNS * PANEL_WIDTH, TOP + i / COLUMNS * PANEL_HEIGHT);
    }
    chart.add("</svg>");
    return chart.svg.toString();
  }

  static boolean canDraw(Scores scores) {
    return BARS.stream().noneMatch(bar -> Double.isNaN(scores.of(bar)));
  }

  private void panel(Scores scores, int x, int y) {
    double longest = scores.of(scores.fastest(BARS::contains).orElseThrow());
    add("<g transform='translate(%d %d)'>", x, y);
    add("<text y='14' font-size='14' font-weight='bold'>%s</text>", scores.row().title);
    int top = 24;
    for (Contender bar : BARS) {
      long width = Math.max(1, Math.round(LONGEST_BAR * scores.of(bar) / longest));
      add(bar == Contender.MAYFLY ? "<g fill='" + ACCENT + "' font-weight='bold'>" : "<g>");
      add("<text y='%d'>%s</text>", top + 12, bar.title);
      add("<rect x='%d' y='%d' width='%d' height='15' rx='2'/>", NAME_WIDTH, top, width);
      add(
          "<text x='%d' y='%d'>%s</text></g>",
          NAME_WIDTH + width + 6, top + 12, Figures.rate(scores.of(bar)));
      top += LINE;
    }
    add("</g>");
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not a dependency.
  private void add(String format, Object... arguments) {
    svg.append(String.format(Locale.ROOT, format, arguments)).append('\n');
  }
}
