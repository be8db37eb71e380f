package dev.mayfly.corpus;

import static org.assertj.core.api.Assertions.assertThat;

import com.shop.Author;
import com.shop.Book;
import com.shop.Books;
import com.shop.Memo;
import java.util.List;
import java.util.function.Supplier;
import org.hibernate.Hibernate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.Sort;

/** Cached methods that return what Hibernate and Spring Data really load. */
@Tag("slow")
@ParameterizedClass(name = "on {0}", autoCloseArguments = false)
@ArgumentsSource(RunningShop.OnBothStores.class)
final class CachedEntitiesTest {
  private static final PageRequest LAST_TWO = PageRequest.of(0, 2, Sort.by("id").descending());

  @Parameter RunningShop shop;
  private Memo memo;
  private Books books;

  @BeforeEach
  void reset() {
    memo = shop.reset();
    books = shop.bean(Books.class);
  }

  /** Calls the method as a service does, while its entities still have their session. */
  private <T> T cacheInTransaction(Supplier<T> source) {
    return shop.inTransaction(entities -> memo.result("it", source));
  }

  @Test
  void pageOfEntitiesHitsWithItsLoadedCollections() {
    Page<Book> original = cacheInTransaction(() -> books.findAll(LAST_TWO));
    original.getContent().get(0).setTitle("changed");

    Page<Book> page = shop.hit();

    assertThat(page.getTotalElements()).isEqualTo(4);
    assertThat(page.getPageable()).isEqualTo(LAST_TWO);
    assertThat(page).map(Book::getTitle).containsExactly("Gilgamesh", "Beowulf");
    assertThat(page).flatMap(Book::getTopics).containsExactly("classic", "classic");
  }

  @Test
  void sliceOfDetachedEntitiesHits() {
    Slice<Book> original = memo.result("it", () -> books.findByAuthorIsNull(LAST_TWO));

    assertThat(shop.<Slice<Book>>hit()).isNotSameAs(original).isEqualTo(original);
  }

  @Test
  void entitiesThatReferToEachOtherHitAsOneGraph() {
    Book original = cacheInTransaction(() -> books.findWithAuthorById(1));

    Book emma = shop.hit();

    assertThat(emma).isNotSameAs(original);
    assertThat(emma.getAuthor().getName()).isEqualTo("Austen");
    assertThat(emma.getAuthor().getBooks().contains(emma)).isTrue();
    assertThat(emma.getAuthor().getBooks()).filteredOn(emma::equals).singleElement().isSameAs(emma);
  }

  @Test
  void entityWithAnUnloadedAssociationIsKeptItselfOnTheHeapAndDetachedOnRedis() {
    Supplier<Book> source = () -> books.findById(1L).orElseThrow();

    if (shop.isOnRedis()) {
      cacheInTransaction(source);
      Book emma = shop.hit();
      assertThat(emma.getTitle()).isEqualTo("Emma");
      assertThat(emma.getAuthor().getId()).isEqualTo(1);
      assertThat(Hibernate.isInitialized(emma.getAuthor())).isFalse();
    } else {
      // The first caller loads it afterwards, as a view or a JSON mapper does.
      Author author = shop.inTransaction(all -> loaded(memo.result("it", source).getAuthor()));
      assertThat(shop.<Book>hit().getAuthor().getName()).isEqualTo(author.getName());
    }
  }

  private static Author loaded(Author author) {
    assertThat(author.getName()).isEqualTo("Austen");
    return author;
  }

  @Test
  void projectionHitsOnTheHeapAndIsUncachedOnRedis() {
    Supplier<List<Books.Title>> source = () -> books.findTitlesById(1);

    if (shop.isOnRedis()) {
      assertThat(memo.result("it", source)).map(Books.Title::getTitle).containsExactly("Emma");
      assertThat(shop.cache("results")).isEmpty();
    } else {
      memo.result("it", source);
      assertThat(shop.<List<Books.Title>>hit()).map(Books.Title::getTitle).containsExactly("Emma");
    }
  }
}
