package dev.mayfly.internal.config;

import static java.lang.invoke.MethodType.methodType;

import dev.mayfly.MayflyConfiguration;
import dev.mayfly.internal.option.Choices;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Converts between a configuration and its choices. Layering must know which options the code left
 * open, and the public API does not say, so this reaches the private field and constructor.
 */
final class CodeChoices {
  private static final VarHandle CHOICES;
  private static final MethodHandle CONSTRUCTOR;

  static {
    Class<?> type = MayflyConfiguration.class;
    try {
      var lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
      CHOICES = lookup.findVarHandle(type, "choices", Choices.class);
      CONSTRUCTOR = lookup.findConstructor(type, methodType(void.class, Choices.class));
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  private CodeChoices() {}

  static Choices of(MayflyConfiguration<?, ?> configuration) {
    return (Choices) CHOICES.get(configuration);
  }

  @SuppressWarnings("unchecked") // The choices hold the types.
  static <K, V> MayflyConfiguration<K, V> toConfiguration(Choices choices) {
    try {
      return (MayflyConfiguration<K, V>) CONSTRUCTOR.invokeExact(choices);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError("The constructor declares no exception.", e);
    }
  }
}
