package dev.mayfly.internal.classes;

import java.lang.ref.WeakReference;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Remembers something about each class, as a {@link ClassValue} does, but pins no class loader. */
public final class PerClass<T> {
  /*
   * A value refers to its class and to Mayfly's classes, so only the shorter-lived of the two
   * loaders may hold it strongly. A plain ClassValue on a JDK class would pin Mayfly's loader, which
   * in a web archive is the application's. Where neither loader is the other's ancestor, the value
   * lasts as long as a caller keeps it. ClassLoaderTest covers each direction.
   */

  private static final @Nullable ClassLoader MAYFLY = PerClass.class.getClassLoader();

  private final Function<Class<?>, T> source;
  private final Queue<T> ofAncestors = new ConcurrentLinkedQueue<>();

  /** Each holds a value, or a weak reference to one. */
  private final ClassValue<AtomicReference<@Nullable Object>> slots =
      new ClassValue<>() {
        @Override
        protected AtomicReference<@Nullable Object> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  /** Racing threads may each call {@code source}, but all get the same one of its results. */
  public PerClass(Function<Class<?>, T> source) {
    this.source = source;
  }

  @SuppressWarnings("unchecked") // Only this method fills the slots.
  public T get(Class<?> type) {
    AtomicReference<@Nullable Object> slot = slots.get(type);
    while (true) {
      Object held = slot.get();
      Object known = held instanceof WeakReference<?> weak ? weak.get() : held;
      if (known != null) {
        return (T) known;
      }
      T value = source.apply(type);
      boolean diesFirst = delegatesTo(type.getClassLoader(), MAYFLY);
      if (slot.compareAndSet(held, diesFirst ? value : new WeakReference<>(value))) {
        if (!diesFirst && delegatesTo(MAYFLY, type.getClassLoader())) {
          ofAncestors.add(value);
        }
        return value;
      }
    }
  }

  private static boolean delegatesTo(@Nullable ClassLoader loader, @Nullable ClassLoader ancestor) {
    return loader == ancestor || (loader != null && delegatesTo(loader.getParent(), ancestor));
  }
}
