package dev.mayfly.corpus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import com.shop.Address;
import com.shop.Author;
import com.shop.Baskets;
import com.shop.Book;
import com.shop.CustomerDto;
import com.shop.Delivery;
import com.shop.Item;
import com.shop.Money;
import com.shop.Receipt;
import dev.mayfly.MayflyConfiguration;
import dev.mayfly.testing.RedisServer;
import dev.mayfly.testing.TestCaches;
import java.math.BigDecimal;
import java.net.URI;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.cache.Cache;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.cache.support.NullValue;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.SliceImpl;
import org.springframework.data.domain.Sort;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.userdetails.User;

/**
 * Real libraries' values go to a real server in the default codec, and another instance reads them.
 */
final class BinaryCodecCorpusTest {
  @AutoClose private static RedisServer server;
  @RegisterExtension static final TestCaches caches = new TestCaches();

  @BeforeAll
  static void start() {
    server = RedisServer.start();
  }

  private static Cache<Object, Object> open() {
    return caches
        .manager(
            Map.of(
                "mayfly.defaults.store", "redis",
                "mayfly.redis.uri", server.uri(),
                "mayfly.redis.timeout", "30s",
                "mayfly.redis.allowed-classes", "com.shop.*,com.google.**,org.joda.time.**"))
        .createCache("values", MayflyConfiguration.of(Object.class, Object.class));
  }

  @SuppressWarnings("unchecked")
  private static <T> T shared(T value) {
    open().put("k", value);
    return (T) open().get("k");
  }

  private static CustomerDto customer() {
    var customer = new CustomerDto();
    customer.setSince(LocalDate.of(2020, 2, 29));
    customer.getAddresses().add(Address.builder().city("Oslo").line("a").line("b").build());
    return customer;
  }

  static Stream<Named<Object>> values() {
    var multimap = ArrayListMultimap.<String, Object>create();
    multimap.put("a", customer());
    var decimal = new BigDecimal("1234567890123456.780");
    return Stream.<Object>of(
            customer(),
            Money.of(499, "EUR"),
            Baskets.full(),
            Baskets.empty(),
            new Receipt(List.of(new Item("tea", 2, null))),
            Page.empty(),
            new PageImpl<>(
                List.of(customer()), PageRequest.of(1, 5, Sort.by("name").descending()), 9),
            new SliceImpl<>(List.of("a"), Pageable.unpaged(), true),
            new SimpleKey(1L, new int[] {2}),
            ResponseEntity.created(URI.create("/1"))
                .contentType(MediaType.APPLICATION_JSON)
                .body(customer()),
            ProblemDetail.forStatusAndDetail(HttpStatus.NOT_FOUND, "gone"),
            MediaType.parseMediaType("text/plain;charset=UTF-8"),
            tools.jackson.databind.node.JsonNodeFactory.instance
                .objectNode()
                .put("long", 7L)
                .put("decimal", decimal)
                .putNull("none"),
            com.fasterxml.jackson.databind.node.JsonNodeFactory.instance
                .arrayNode()
                .add(7L)
                .add(decimal)
                .add(true)
                .add(1.5f),
            ImmutableList.of(
                customer(), ImmutableSet.of(1, 2), ImmutableMap.of("a", ImmutableList.of())),
            multimap,
            Struct.newBuilder()
                .putFields("a", Value.newBuilder().setNumberValue(1).build())
                .build(),
            new DateTime(2027, 1, 4, 12, 0, DateTimeZone.forID("Europe/Oslo")),
            Timestamp.valueOf("2027-01-04 12:00:00.123456789"))
        .map(value -> named(value.getClass().getName(), value));
  }

  @ParameterizedTest
  @MethodSource("values")
  void valueComesBackEqualAndOfItsClass(Object value) {
    assertThat(shared(value)).isEqualTo(value).hasSameClassAs(value).isNotSameAs(value);
  }

  @Test
  void singletonsStayThemselves() {
    List<Object> singletons =
        List.of(
            NullValue.INSTANCE,
            Pageable.unpaged(),
            Sort.unsorted(),
            HttpMethod.GET,
            MediaType.APPLICATION_JSON,
            Delivery.Pickup.INSTANCE,
            Delivery.Unknown.INSTANCE);

    assertThat(shared(singletons))
        .zipSatisfy(singletons, (copy, original) -> assertThat(copy).isSameAs(original));
  }

  @Test
  void userKeepsItsPasswordAndFindsItsAuthorities() {
    var user = User.withUsername("ada").password("{noop}secret").roles("B", "A").build();

    var copy = shared(user);

    assertThat(copy.getPassword()).isEqualTo(user.getPassword());
    assertThat(copy.getAuthorities().containsAll(user.getAuthorities())).isTrue();
  }

  @Test
  void entitiesThatReferToEachOtherAreFoundInTheirSetsFromEitherEnd() {
    var author = new Author(1L, "Ada");
    var book = new Book(2L, "Notes", author);
    author.getBooks().addAll(List.of(book, new Book(3L, "Letters", author)));

    Book copy = shared(book);

    assertThat(copy.getAuthor().getBooks().contains(copy)).isTrue();
    assertThat(shared(author).getBooks().containsAll(author.getBooks())).isTrue();
  }
}
