package dev.mayfly.internal.config;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigValueFactory;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads an assignment's text as a number, a duration, a size or a word. */
final class Values {
  static final String NONE = "none";

  private static final Pattern WHOLE = Pattern.compile("[+-]?[0-9][0-9_]*");
  private static final Pattern WITH_UNIT = Pattern.compile("[+-]?[0-9]+(\\.[0-9]+)?\\h*[a-zA-Z]+");
  private static final Pattern PERCENT = Pattern.compile("([0-9]{1,9}(\\.[0-9]{1,9})?)\\h*%");
  private static final String DURATION =
      "a duration such as 10m, 10 minutes or PT10M (the units are ms, s, m, h and d)";
  private static final String SIZE =
      "a whole number, or a size such as 64MiB (the units are B, kB, KiB, MB, MiB, GB and GiB)";

  private Values() {}

  static boolean isNone(Assignment assignment) {
    return assignment.text().equalsIgnoreCase(NONE) || assignment.text().equals("null");
  }

  static String text(Assignment assignment) {
    if (assignment.text().isEmpty() || isNone(assignment)) {
      throw assignment.problem("has no value. Give it one, or leave it out.");
    }
    return assignment.text();
  }

  /** Returns the one of {@code words} that the text is, in any case. */
  static String word(Assignment assignment, String... words) {
    String word = assignment.text().toLowerCase(Locale.ROOT);
    if (!List.of(words).contains(word)) {
      throw assignment.mustBe(String.join(" or ", words));
    }
    return word;
  }

  static <E extends Enum<E>> E constant(Assignment assignment, Class<E> type) {
    List<String> words =
        Arrays.stream(type.getEnumConstants()).map(e -> e.name().toLowerCase(Locale.ROOT)).toList();
    return asConstant(assignment, type)
        .orElseThrow(() -> assignment.mustBe(String.join(" or ", words)));
  }

  static <E extends Enum<E>> Optional<E> asConstant(Assignment assignment, Class<E> type) {
    return Arrays.stream(type.getEnumConstants())
        .filter(constant -> constant.name().equalsIgnoreCase(assignment.text()))
        .findFirst();
  }

  static boolean flag(Assignment assignment) {
    return asFlag(assignment).orElseThrow(() -> assignment.mustBe("true or false"));
  }

  static Optional<Boolean> asFlag(Assignment assignment) {
    return switch (assignment.text().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> Optional.of(true);
      case "false", "no", "off" -> Optional.of(false);
      default -> Optional.empty();
    };
  }

  /** Reads a percentage. Of bare numbers it takes only 0, since 0.5 could be 50% or 0.5%. */
  static double fraction(Assignment assignment, DoublePredicate inRange, String expected) {
    Matcher percent = PERCENT.matcher(assignment.text().equals("0") ? "0%" : assignment.text());
    if (percent.matches()) {
      double fraction = new BigDecimal(percent.group(1)).movePointLeft(2).doubleValue();
      if (inRange.test(fraction)) {
        return fraction;
      }
    }
    throw assignment.mustBe(expected);
  }

  /** Takes {@code 1.0}, but not {@code 1.000}, which is one to some and a thousand to others. */
  static long whole(Assignment assignment, long min, long max, String expected) {
    long number;
    try {
      number = Long.parseLong(assignment.text().replace("_", "").replaceFirst("\\.0$", ""));
    } catch (NumberFormatException e) {
      throw assignment.mustBe(expected);
    }
    if (number < min || number > max) {
      throw assignment.mustBe(expected);
    }
    return number;
  }

  static long size(Assignment assignment) {
    long size;
    if (WITH_UNIT.matcher(assignment.text()).matches()) {
      try {
        size = asConfig(assignment).getBytes("value");
      } catch (ConfigException | IllegalArgumentException e) {
        throw assignment.mustBe("positive: " + SIZE);
      }
    } else {
      size = whole(assignment, Long.MIN_VALUE, Long.MAX_VALUE, SIZE);
    }
    if (size <= 0) {
      throw assignment.mustBe("positive");
    }
    return size;
  }

  /** Takes no bare number, which HOCON reads as milliseconds and Redis's users as seconds. */
  static Duration duration(Assignment assignment) {
    String text = assignment.text();
    if (WHOLE.matcher(text).matches()) {
      throw assignment.mustBe("a positive number with a unit, such as 30s, 10m or 500ms");
    }
    Duration duration;
    try {
      duration =
          WITH_UNIT.matcher(text).matches()
              ? asConfig(assignment).getDuration("value")
              : Duration.parse(text);
    } catch (ConfigException | DateTimeParseException e) {
      throw assignment.mustBe(DURATION);
    }
    if (duration.isZero() || duration.isNegative()) {
      throw assignment.mustBe("positive");
    }
    return duration;
  }

  private static Config asConfig(Assignment assignment) {
    return ConfigValueFactory.fromAnyRef(assignment.text()).atKey("value");
  }
}
