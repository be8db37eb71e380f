package dev.mayfly.internal.config;

import static dev.mayfly.internal.option.Choices.OPEN;

import dev.mayfly.internal.option.Choices;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The choices of {@code defaults}, of each pattern and of each name.
 *
 * <p>Sources merge section by section, after parsing, so that a system property's expiry replaces a
 * file's where two in one source would conflict.
 */
final class Sections {
  private final Choices defaults;
  private final Map<String, Choices> named = new LinkedHashMap<>();
  private final Map<NamePattern, Choices> patterns = new LinkedHashMap<>();
  private final PatternIndex index;

  /** What environment variables chose, by {@link Origin#fold folded} name. They declare nothing. */
  private final Map<String, Choices> byVariable = new LinkedHashMap<>();

  /** Merges the sources, the weakest first. */
  Sections(List<Outline> sources, SectionParser parser) {
    Choices shared = OPEN;
    for (Outline source : sources) {
      shared = parser.parse(source.defaults.values()).over(shared);
      source.caches.forEach((name, settings) -> override(name, parser.parse(settings.values())));
      source.byVariable.forEach(
          (name, settings) -> byVariable.put(name, parser.parse(settings.values())));
      if (!source.byVariable.isEmpty()) {
        named.replaceAll((name, section) -> variablesFor(name).over(section));
      }
    }
    defaults = shared;
    index = new PatternIndex(patterns.keySet());
  }

  private void override(String name, Choices stronger) {
    if (NamePattern.isPattern(name)) {
      patterns.merge(new NamePattern(name), stronger, (weaker, same) -> same.over(weaker));
    } else {
      named.put(name, stronger.over(exactFor(name)));
    }
  }

  Choices defaults() {
    return defaults;
  }

  Set<String> names() {
    return Collections.unmodifiableSet(named.keySet());
  }

  Layers layersOf(String name, Choices code) {
    Choices pattern = index.mostSpecificFor(name).map(patterns::get).orElse(OPEN);
    return new Layers(name, exactFor(name), pattern, code, defaults);
  }

  /** Returns the layers of an imaginary cache for each section under {@code caches}. */
  List<Layers> layersOfEach() {
    List<Layers> all = new ArrayList<>();
    patterns.forEach(
        (it, section) -> all.add(new Layers(it.text(), OPEN, section, OPEN, defaults)));
    Stream.concat(named.keySet().stream(), byVariable.keySet().stream())
        .forEach(name -> all.add(layersOf(name, OPEN)));
    return all;
  }

  private Choices exactFor(String name) {
    Choices section = named.get(name);
    return section == null ? variablesFor(name) : section;
  }

  private Choices variablesFor(String name) {
    return byVariable.isEmpty() ? OPEN : byVariable.getOrDefault(Origin.fold(name), OPEN);
  }
}
