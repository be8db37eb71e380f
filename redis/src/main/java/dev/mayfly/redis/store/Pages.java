package dev.mayfly.redis.store;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Iterates the items of pages that are fetched one at a time. A stream's iterator would fetch all
 * the pages behind a {@code flatMap} at once.
 */
final class Pages<P, T> implements Iterator<T> {
  private static final int SIZE = 512;

  private final Iterator<P> pages;
  private final Function<P, Iterator<T>> reader;
  private Iterator<T> items = Collections.emptyIterator();

  Pages(Iterator<P> pages, Function<P, Iterator<T>> reader) {
    this.pages = pages;
    this.reader = reader;
  }

  /** Turns each page into another. */
  static <P, T> Iterator<T> map(Iterator<P> pages, Function<P, T> mapper) {
    return new Pages<>(pages, page -> List.of(mapper.apply(page)).iterator());
  }

  /** Cuts a list into pages that take one round trip each. */
  static <T> Iterator<List<T>> of(List<T> all) {
    return IntStream.iterate(0, from -> from < all.size(), from -> from + SIZE)
        .mapToObj(from -> all.subList(from, Math.min(all.size(), from + SIZE)))
        .iterator();
  }

  @Override
  public boolean hasNext() {
    while (!items.hasNext() && pages.hasNext()) {
      items = reader.apply(pages.next());
    }
    return items.hasNext();
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return items.next();
  }
}
