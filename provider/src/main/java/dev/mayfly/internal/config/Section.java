package dev.mayfly.internal.config;

import dev.mayfly.internal.option.Choices;
import dev.mayfly.internal.option.Option;
import java.util.HashMap;
import java.util.Map;

/**
 * The choices of {@code defaults}, a pattern or a cache's name, or of the code.
 *
 * @param origins the assignment behind each choice; the code's have none
 */
record Section(Choices choices, Map<Option, Assignment> origins) {
  static final Section EMPTY = of(Choices.OPEN);

  static Section of(Choices choices) {
    return new Section(choices, Map.of());
  }

  /** Fills what is open here from a weaker section. */
  Section over(Section weaker) {
    Map<Option, Assignment> merged = new HashMap<>(weaker.origins);
    merged.keySet().removeIf(choices::decides);
    merged.putAll(origins);
    return new Section(choices.over(weaker.choices), merged);
  }

  /** Returns the option and where it was chosen, for a message. */
  String cite(Option option) {
    Assignment origin = origins.get(option);
    return origin == null ? choices.name(option) + " (set in code)" : origin.citation();
  }
}
