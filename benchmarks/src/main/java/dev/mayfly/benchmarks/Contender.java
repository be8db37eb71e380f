package dev.mayfly.benchmarks;

/** What is measured, in the order of the report's columns. {@link Caches} opens each. */
enum Contender {
  MAYFLY("Mayfly"),
  MAYFLY_UNBOUNDED("Mayfly, no bound"),
  COPY_BY_HAND("By reference + a copy by hand"),
  CAFFEINE("Caffeine"),
  EHCACHE("Ehcache"),
  CACHE2K("cache2k"),
  REDISSON("Redisson"),
  SPRING_DATA_REDIS("Spring Data Redis"),
  JAVA_SERIALIZATION("Java"),
  KRYO("Kryo"),
  FORY("Fory"),
  CAFFEINE_NATIVE("Caffeine native"),
  MAP("Map"),
  MAP_WITH_CLOCK("Map + clock");

  final String title;

  Contender(String title) {
    this.title = title;
  }

  /** Returns whether this is someone else's JCache provider. */
  boolean isPeer() {
    return this == CAFFEINE || this == EHCACHE || this == CACHE2K || this == REDISSON;
  }

  boolean isMap() {
    return this == MAP || this == MAP_WITH_CLOCK;
  }
}
