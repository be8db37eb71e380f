package dev.mayfly.examples;

import dev.mayfly.Lifetime;
import dev.mayfly.MayflyCache;
import dev.mayfly.MayflyConfiguration;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.cache.CacheManager;
import org.jspecify.annotations.Nullable;

/**
 * Rates from a slow bank, at most a minute old while it answers and an hour old while it is down.
 */
final class ExchangeRates {
  interface Bank {
    Double rate(String currency);

    Map<String, Double> rates(Set<String> currencies);

    CompletableFuture<Double> rateLater(String currency);
  }

  private final MayflyCache<String, Double> rates;
  private final Bank bank;

  ExchangeRates(CacheManager manager, Bank bank) {
    var configuration =
        MayflyConfiguration.of(String.class, Double.class)
            .withRefreshAfterWrite(Duration.ofMinutes(1))
            .withExpireAfterWrite(Duration.ofHours(1));
    this.rates = MayflyCache.of(manager.createCache("rates", configuration));
    this.bank = bank;
  }

  @Nullable Double rate(String currency) {
    return rates.computeIfAbsent(currency, Lifetime.DEFAULT, bank::rate);
  }

  Map<String, Double> rates(Set<String> currencies) {
    return rates.computeAllIfAbsent(currencies, Lifetime.DEFAULT, bank::rates);
  }

  CompletableFuture<@Nullable Double> rateLater(String currency) {
    return rates.async().computeIfAbsent(currency, Lifetime.DEFAULT, bank::rateLater);
  }
}
