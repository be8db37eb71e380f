package dev.mayfly.internal.classes;

import static java.util.Objects.requireNonNull;

import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes one of the JDK's containers apart, and builds one, through its public methods.
 *
 * <p>The parts are first the {@link #settings}, such as a comparator, and then the contents.
 */
public final class Container implements Metadata {
  /** What the parts after the settings are. */
  public enum Layout {
    /** The elements of a collection in its order, or the one content of a holder, maybe null. */
    ELEMENTS,
    /** Key, value, key, value and so on, of a map or of one entry. */
    ENTRIES,
    /** The one collection, map or array that a wrapper shows. Others may refer to it too. */
    BACKING
  }

  private final String name;
  private final Layout layout;
  private final int settings;
  private final boolean immutable;
  private final boolean keyed;
  private final Function<Object, @Nullable Object[]> splitter;
  private final Function<@Nullable Object[], Object> maker;
  private final @Nullable BiConsumer<Object, @Nullable Object[]> filler;

  Container(
      String name,
      Layout layout,
      int settings,
      boolean immutable,
      boolean keyed,
      Function<Object, @Nullable Object[]> splitter,
      Function<@Nullable Object[], Object> maker,
      @Nullable BiConsumer<Object, @Nullable Object[]> filler) {
    this.name = name;
    this.layout = layout;
    this.settings = settings;
    this.immutable = immutable;
    this.keyed = keyed;
    this.splitter = splitter;
    this.maker = maker;
    this.filler = filler;
  }

  /** Returns the container with that {@link #name}, or null. */
  public static @Nullable Container named(String name) {
    return Containers.named(name);
  }

  /** Such as {@code ArrayList} or {@code Set.of}: the same in every release and on every JDK. */
  public String name() {
    return name;
  }

  public Layout layout() {
    return layout;
  }

  /** How many parts precede the contents. Each is a comparator, a Boolean, a Class or null. */
  public int settings() {
    return settings;
  }

  /** Whether an instance always has the same parts. */
  public boolean isImmutable() {
    return immutable;
  }

  /** Whether it is a set or a map, whose keys must be complete before they are added. */
  public boolean isKeyed() {
    return keyed;
  }

  /** Whether the part at {@code position} is an element of a set, or a key of a map. */
  public boolean isKey(int position) {
    return keyed
        && position >= settings
        && (layout == Layout.ELEMENTS || (position - settings) % 2 == 0);
  }

  /** Returns the parts in a new {@code Object[]}. */
  public @Nullable Object[] split(Object container) {
    return splitter.apply(container);
  }

  /** Returns a container of {@code parts}. It keeps no reference to the array. */
  public Object build(@Nullable Object[] parts) {
    Object container = maker.apply(parts);
    if (filler != null) {
      filler.accept(container, parts);
    }
    return container;
  }

  /** Whether an instance can exist before its contents do, as a cycle requires. */
  public boolean canAllocate() {
    return filler != null;
  }

  /** The first half of {@link #build}. Reads only the settings and the length of {@code parts}. */
  public Object allocate(@Nullable Object[] parts) {
    return maker.apply(parts);
  }

  /** The second half of {@link #build}. */
  public void fill(Object allocated, @Nullable Object[] parts) {
    requireNonNull(filler).accept(allocated, parts);
  }

  @Override
  public String toString() {
    return name;
  }
}
