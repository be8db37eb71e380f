package dev.mayfly.corpus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import com.shop.Address;
import com.shop.Author;
import com.shop.Book;
import com.shop.CustomerDto;
import com.shop.Delivery;
import com.shop.Item;
import com.shop.Memo;
import com.shop.MethodKey;
import com.shop.Money;
import com.shop.Receipt;
import com.shop.Visitor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.cache.CacheException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.oauth2.jwt.Jwt;

/** What cached methods are called with: equal arguments hit, and others never do. */
@Tag("slow")
@ParameterizedClass(name = "on {0}", autoCloseArguments = false)
@ArgumentsSource(RunningShop.OnBothStores.class)
final class CachedArgumentsTest {
  /** A key, one that equals it but differs where it can, and an unequal one close to it. */
  record Keys(Object key, Object equal, Object unequal) {}

  @Parameter RunningShop shop;
  private Memo memo;

  @BeforeEach
  void reset() {
    memo = shop.reset();
  }

  private static Named<Keys> keys(String name, Object key, Object equal, Object unequal) {
    return named(name, new Keys(key, equal, unequal));
  }

  static Stream<Named<Keys>> arguments() throws IOException {
    Money hashed = Money.of(450, "EUR");
    assertThat(hashed).hasSameHashCodeAs(Money.of(450, "EUR"));
    Visitor returning = new Visitor(1);
    returning.setVisits(2);
    Receipt counted = receipt(2);
    assertThat(counted.getCount()).isEqualTo(2);
    return Stream.of(
        keys("Lombok's @Data", customer("Bath"), customer("Bath"), customer("bath")),
        keys("AutoValue", hashed, Money.of(450, "EUR"), Money.of(450, "USD")),
        keys("an entity", new Author(1L, "A"), new Author(1L, "B"), new Author(2L, "A")),
        keys("Lombok's entity", book(1, "A"), book(1, "B"), book(2, "A")),
        keys("Kotlin's data class", new Visitor(1), returning, new Visitor(2)),
        keys("Kotlin's lazy property", receipt(2), counted, receipt(3)),
        keys(
            "Kotlin's objects",
            Delivery.Pickup.INSTANCE,
            Delivery.Pickup.INSTANCE,
            Delivery.Unknown.INSTANCE),
        keys("a key generator's key", methodKey("an"), methodKey("an"), methodKey("c0")),
        keys("a page request", page("name"), page("name"), page("Name")),
        keys("no paging", Pageable.unpaged(), Pageable.unpaged(), Pageable.unpaged(Sort.by("a"))),
        keys(
            "a media type", MediaType.TEXT_HTML, new MediaType("TEXT", "html"), MediaType.TEXT_XML),
        keys("an HTTP method", HttpMethod.GET, HttpMethod.valueOf("GET"), HttpMethod.PUT),
        keys("a user", user("ann", "old"), user("ann", "new"), user("bob", "old")),
        keys("an authentication", login("ann", "old"), login("ann", "new"), login("bob", "old")),
        keys("a JWT", jwt("a", "ann"), jwt("a", "bob"), jwt("b", "ann")),
        keys("a JSON tree", json("{'a':1,'b':[2]}"), json("{'b':[2],'a':1}"), json("{'a':1}")),
        keys("a generated message", message("tea"), parsed(message("tea")), message("Tea")),
        keys("Guava's list", ImmutableList.of(1, 2), List.of(1, 2), ImmutableList.of(2, 1)),
        keys("Guava's map", ImmutableMap.of(1, 2, 3, 4), Map.of(3, 4, 1, 2), Map.of(1, 2)));
  }

  private static CustomerDto customer(String city) {
    CustomerDto customer = CachedResultsTest.customer();
    customer.getAddresses().add(Address.builder().city(city).build());
    return customer;
  }

  private static Book book(long id, String title) {
    return new Book(id, title, new Author(1L, title));
  }

  private static Receipt receipt(int count) {
    return new Receipt(List.of(new Item("tea", count, null)));
  }

  private static MethodKey methodKey(String login) {
    return new MethodKey("find", login, page("name"));
  }

  private static PageRequest page(String order) {
    return PageRequest.of(1, 20, Sort.by(order, "id"));
  }

  private static User user(String name, String password) {
    return new User(name, password, AuthorityUtils.createAuthorityList("ROLE_USER"));
  }

  private static Object login(String name, String password) {
    User user = user(name, password);
    return UsernamePasswordAuthenticationToken.authenticated(user, null, user.getAuthorities());
  }

  private static Jwt jwt(String token, String subject) {
    return Jwt.withTokenValue(token).header("alg", "none").subject(subject).build();
  }

  private static Struct message(String name) {
    Value text = Value.newBuilder().setStringValue(name).build();
    return Struct.newBuilder().putFields("name", text).putFields("also", text).build();
  }

  private static Struct parsed(Struct message) throws IOException {
    return Struct.parseFrom(message.toByteArray());
  }

  private static Object json(String text) {
    return tools.jackson.databind.json.JsonMapper.shared().readTree(text.replace('\'', '"'));
  }

  @ParameterizedTest
  @MethodSource("arguments")
  void equalArgumentHitsAndAnotherDoesNot(Keys keys) {
    String alone = memo.ticket(keys.key());
    String withTenant = memo.ticket("tenant", keys.key());

    assertThat(memo.ticket(keys.equal())).isEqualTo(alone);
    assertThat(memo.ticket("tenant", keys.equal())).isEqualTo(withTenant);
    assertThat(memo.ticket(keys.unequal())).isNotEqualTo(alone);
    assertThat(memo.ticket("tenant", keys.unequal())).isNotEqualTo(withTenant);
  }

  @ParameterizedTest
  @MethodSource("arguments")
  void iterationShowsTheKeyAndAnEqualOneEvictsIt(Keys keys) {
    memo.ticket(keys.key());
    List<Object> stored = new ArrayList<>();
    shop.cache("tickets").forEach(entry -> stored.add(entry.getKey()));

    memo.forget(keys.equal());

    assertThat(stored).containsExactly(keys.key());
    assertThat(shop.cache("tickets")).isEmpty();
  }

  @Test
  void arraysOfPrimitivesAndOfBoxesAreDifferentArguments() {
    String ticket = memo.ticket(new int[] {1});

    assertThat(memo.ticket(new int[] {1})).isEqualTo(ticket);
    assertThat(memo.ticket(new Integer[] {1})).isNotEqualTo(ticket);
  }

  @Test
  void hibernatesProxyFindsItsEntitysEntry() {
    String ticket = memo.ticket(new Author(1L, "Austen"));

    String again = shop.inTransaction(all -> memo.ticket(all.getReference(Author.class, 1L)));

    assertThat(again).isEqualTo(ticket);
  }

  @Test
  void entityWithoutAnIdIsItsOwnKeyOnTheHeapAndUncachedOnRedis() {
    var unsaved = new Author(null, "secret");

    if (shop.isOnRedis()) {
      assertThat(memo.ticket("tenant", unsaved)).isNotEqualTo(memo.ticket("tenant", unsaved));
      assertThatThrownBy(() -> shop.cache("tickets").get(new SimpleKey("tenant", unsaved)))
          .isInstanceOf(CacheException.class)
          .hasMessageContainingAll("'tickets'", "params[] (a com.shop.Author)", "redis.key-codec")
          .hasMessageNotContaining("secret");
      assertThat(shop.cache("tickets")).isEmpty();
    } else {
      String ticket = memo.ticket("tenant", unsaved);
      assertThat(memo.ticket("tenant", unsaved)).isEqualTo(ticket);
      assertThat(memo.ticket("tenant", new Author(null, "secret"))).isNotEqualTo(ticket);
    }
  }
}
