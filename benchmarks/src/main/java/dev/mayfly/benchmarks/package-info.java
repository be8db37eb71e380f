/**
 * Measures Mayfly beside its peers. {@code Catalog} declares the throughput rows and {@code Probe}
 * the other measurements; {@code Main} runs each in a JVM of its own for every {@code Contender},
 * and {@code Report} turns the {@code Results} into the tables of {@code docs/performance.md}.
 */
@NullMarked
package dev.mayfly.benchmarks;

import org.jspecify.annotations.NullMarked;
