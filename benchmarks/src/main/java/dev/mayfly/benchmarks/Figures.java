package dev.mayfly.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

/** Numbers as the report shows them: three digits, and {@code ?} for what was not measured. */
final class Figures {
  private Figures() {}

  static String number(double value) {
    if (Double.isNaN(value)) {
      return "?";
    }
    if (Double.isInfinite(value)) {
      return "never";
    }
    return new DecimalFormat("#,##0.####", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(new BigDecimal(value, new MathContext(3)));
  }

  static String rate(double perSecond) {
    if (perSecond < 999.5 || !Double.isFinite(perSecond)) {
      return number(perSecond);
    }
    return perSecond < 999_500 ? number(perSecond / 1e3) + "k" : number(perSecond / 1e6) + "M";
  }

  static String times(double ratio) {
    return Double.isNaN(ratio) ? "?" : number(ratio) + "x";
  }
}
