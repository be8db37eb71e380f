package dev.mayfly.internal.config;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds the most specific pattern for a name without trying every pattern, which would take
 * quadratic time in a generated file with thousands of both. It is an inverted index: each pattern
 * is filed under its rarest literal part, and a name tries those filed under one of its substrings.
 */
final class PatternIndex {
  private final Map<String, List<NamePattern>> byPart;
  private final int[] partLengths;

  PatternIndex(Collection<NamePattern> patterns) {
    Map<String, Long> uses =
        patterns.stream()
            .flatMap(pattern -> pattern.parts().stream())
            .collect(groupingBy(part -> part, counting()));
    byPart = patterns.stream().collect(groupingBy(pattern -> rarestPart(pattern, uses)));
    partLengths = byPart.keySet().stream().mapToInt(String::length).distinct().toArray();
  }

  private static String rarestPart(NamePattern pattern, Map<String, Long> uses) {
    return pattern.parts().stream()
        .filter(part -> !part.isEmpty())
        .min(comparing(part -> uses.getOrDefault(part, 0L)))
        .orElse("");
  }

  Optional<NamePattern> mostSpecificFor(String name) {
    return IntStream.of(partLengths)
        .boxed()
        .flatMap(
            length ->
                IntStream.rangeClosed(0, name.length() - length)
                    .mapToObj(start -> name.substring(start, start + length)))
        .distinct()
        .flatMap(part -> byPart.getOrDefault(part, List.of()).stream())
        .filter(pattern -> pattern.matches(name))
        .min(NamePattern.MOST_SPECIFIC_FIRST);
  }
}
