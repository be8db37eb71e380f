package com.shop;

import com.google.auto.value.AutoValue;
import com.google.auto.value.extension.memoized.Memoized;
import java.util.Currency;

/** Its instances are of a generated subclass, which remembers its hash code. */
@AutoValue
public abstract class Money {
  public static Money of(long cents, String currency) {
    return new AutoValue_Money(cents, Currency.getInstance(currency));
  }

  public abstract long cents();

  public abstract Currency currency();

  @Memoized
  @Override
  public abstract int hashCode();
}
