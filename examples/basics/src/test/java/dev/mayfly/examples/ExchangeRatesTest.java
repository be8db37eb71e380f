package dev.mayfly.examples;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ExchangeRatesTest extends FakeTime {
  private final FlakyBank bank = new FlakyBank();
  private final ExchangeRates rates = new ExchangeRates(manager, bank);

  @Test
  void callersKeepGettingAnswersWhileTheBankGoesDownAndComesBack() {
    assertThat(rates.rate("CHF")).isEqualTo(1.0);

    bank.down = true;
    for (int second = 0; second < 1800; second++) {
      advance(ofSeconds(1));
      assertThat(rates.rate("CHF")).isEqualTo(1.0);
    }
    assertThat(bank.calls).as("about two tries a minute").isBetween(50, 80);

    bank.down = false;
    bank.rate = 1.1;
    advance(ofSeconds(30));
    assertThat(rates.rate("CHF")).isEqualTo(1.1);
  }

  @Test
  void rateIsNeverOlderThanAnHour() {
    rates.rate("CHF");
    bank.down = true;
    advance(ofHours(1));

    assertThatThrownBy(() -> rates.rate("CHF")).hasMessage("The bank is down.");
  }

  @Test
  void bulkCallsAndFuturesShareTheEntries() {
    assertThat(rates.rates(Set.of("CHF", "JPY"))).hasSize(2);
    assertThat(rates.rateLater("JPY").join()).isEqualTo(1.0);
    assertThat(bank.calls).isOne();

    bank.rate = 1.1;
    advance(ofMinutes(1));
    assertThat(rates.rateLater("JPY").join()).isEqualTo(1.1);
  }

  private static final class FlakyBank implements ExchangeRates.Bank {
    boolean down;
    double rate = 1.0;
    int calls;

    @Override
    public Double rate(String currency) {
      return rates(Set.of(currency)).get(currency);
    }

    @Override
    public Map<String, Double> rates(Set<String> currencies) {
      calls++;
      if (down) {
        throw new IllegalStateException("The bank is down.");
      }
      return currencies.stream().collect(toMap(currency -> currency, currency -> rate));
    }

    @Override
    public CompletableFuture<Double> rateLater(String currency) {
      return CompletableFuture.completedFuture(rate(currency));
    }
  }
}
