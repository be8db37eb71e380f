package dev.mayfly.corpus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import com.shop.Address;
import com.shop.Baskets;
import com.shop.CustomerDto;
import com.shop.Delivery;
import com.shop.Item;
import com.shop.Memo;
import com.shop.Money;
import com.shop.Receipt;
import com.shop.Report;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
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
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Range;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.SliceImpl;
import org.springframework.data.domain.Sort;
import org.springframework.data.geo.Distance;
import org.springframework.data.geo.GeoResult;
import org.springframework.data.geo.Metrics;
import org.springframework.data.geo.Point;
import org.springframework.data.util.Pair;
import org.springframework.data.web.PagedModel;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.oauth2.core.OAuth2AccessToken;
import org.springframework.security.oauth2.core.user.DefaultOAuth2User;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.util.MultiValueMap;

/** What cached methods return: each hits, and the hit is as good as the method's own result. */
@Tag("slow")
@ParameterizedClass(name = "on {0}", autoCloseArguments = false)
@ArgumentsSource(RunningShop.OnBothStores.class)
final class CachedResultsTest {
  private static final Instant NOW = Instant.parse("2027-01-04T10:00:00Z");

  @Parameter RunningShop shop;
  private Memo memo;

  @BeforeEach
  void reset() {
    memo = shop.reset();
  }

  static CustomerDto customer() {
    var customer = new CustomerDto();
    customer.setId(7);
    customer.setName("Ann");
    customer.setSince(LocalDate.of(2020, 2, 29));
    customer.getAddresses().add(Address.builder().city("Bath").line("4").line("Sydney Pl").build());
    return customer;
  }

  private static Named<Supplier<Object>> result(String name, Supplier<Object> source) {
    return named(name, source);
  }

  static Stream<Named<Supplier<Object>>> results() {
    return Stream.of(
        result("Lombok's @Data and @Value", CachedResultsTest::customer),
        result("AutoValue", () -> Money.of(450, "EUR")),
        result("a list from a stream", () -> Stream.of(customer(), null).toList()),
        result("a sublist", () -> List.of(customer(), customer()).subList(0, 1)),
        result("rows of a query", () -> List.of(Map.of("at", NOW.atZone(ZoneId.of("CET"))))),
        result("Kotlin's data class", Baskets::full),
        result("Kotlin's empty collections", Baskets::empty),
        result("Kotlin's lazy property", () -> new Receipt(List.of(new Item("tea", 2, null)))),
        result(
            "Kotlin's objects", () -> List.of(Delivery.Pickup.INSTANCE, Delivery.Unknown.INSTANCE)),
        result("Kotlin's pair", () -> new Delivery.Courier(new kotlin.Pair<>("Bath", 4))),
        result("Kotlin's range", () -> Baskets.range(3)),
        result("an empty page", Page::empty),
        result("an unpaged page", () -> new PageImpl<>(List.of(customer()))),
        result("a sorted page", () -> new PageImpl<>(List.of(customer()), sorted(), 41)),
        result("a slice", () -> new SliceImpl<>(List.of(customer()), sorted(), true)),
        result("a paged model", () -> new PagedModel<>(new PageImpl<>(List.of(customer())))),
        result("Spring Data's pair", () -> Pair.of(customer(), Range.closed(1, 2))),
        result("a scroll position", () -> ScrollPosition.forward(Map.of("id", 1))),
        result("a limit", () -> Limit.of(3)),
        result("a place", () -> new GeoResult<>(new Point(1, 2), new Distance(3, Metrics.MILES))),
        result("a response", CachedResultsTest::response),
        result("an empty response", () -> ResponseEntity.notFound().build()),
        result("a download", () -> ResponseEntity.status(299).body(List.of(HttpMethod.GET))),
        result("a problem", () -> ProblemDetail.forStatusAndDetail(HttpStatus.GONE, "Sold")),
        result("a media type", () -> new MediaType("text", "csv", UTF_8)),
        result("form fields", () -> MultiValueMap.fromSingleValue(Map.of("a", "b"))),
        result("a user", CachedResultsTest::user),
        result("an authentication", CachedResultsTest::authentication),
        result("an access token", CachedResultsTest::accessToken),
        result("an OAuth 2 user", CachedResultsTest::oauth2User),
        result("a JWT", () -> Jwt.withTokenValue("t").header("alg", "none").issuedAt(NOW).build()),
        result("a tree of Jackson 2", CachedResultsTest::jackson2Tree),
        result("a tree of Jackson 3", CachedResultsTest::jackson3Tree),
        result("Guava's list", () -> ImmutableList.of(customer(), ImmutableSet.of(1, 2))),
        result("Guava's maps", () -> ImmutableMap.of("a", ImmutableSortedMap.of(1, customer()))));
  }

  private static PageRequest sorted() {
    return PageRequest.of(2, 1, Sort.by("name").descending());
  }

  private static ResponseEntity<CustomerDto> response() {
    return ResponseEntity.created(URI.create("/customers/7"))
        .contentType(MediaType.APPLICATION_JSON)
        .cacheControl(CacheControl.maxAge(Duration.ofMinutes(1)))
        .eTag("7")
        .body(customer());
  }

  private static User user() {
    return new User("ann", "hash", AuthorityUtils.createAuthorityList("ROLE_USER", "ROLE_ADMIN"));
  }

  private static Object authentication() {
    return UsernamePasswordAuthenticationToken.authenticated(user(), null, user().getAuthorities());
  }

  private static Object accessToken() {
    return new OAuth2AccessToken(OAuth2AccessToken.TokenType.BEARER, "t", NOW, NOW.plusSeconds(1));
  }

  private static Object oauth2User() {
    return new DefaultOAuth2User(user().getAuthorities(), Map.of("sub", "ann"), "sub");
  }

  static Object jackson2Tree() {
    var tree = com.fasterxml.jackson.databind.node.JsonNodeFactory.instance.objectNode();
    tree.put("sum", new BigDecimal("1234567890123456.78")).put("count", 7L).putNull("none");
    tree.putArray("parts").add("text").add(true).add(1.5f).add(new byte[] {1}).addObject();
    return tree;
  }

  static Object jackson3Tree() {
    var tree = tools.jackson.databind.node.JsonNodeFactory.instance.objectNode();
    tree.put("sum", new BigDecimal("1234567890123456.78")).put("count", 7L).putNull("none");
    tree.putArray("parts").add("text").add(true).add(1.5f).add(new byte[] {1}).addObject();
    return tree;
  }

  @ParameterizedTest
  @MethodSource("results")
  void resultHitsAndEqualsTheOriginal(Supplier<Object> source) {
    memo.result("it", source);
    memo.sharedResult("shared", source);

    assertThat(source.get()).isEqualTo(shop.hit());
    assertThat(source.get()).isEqualTo(memo.sharedResult("shared", RunningShop::miss));
  }

  /** The annotations would hide a refusal on the heap, by keeping the object itself. */
  @ParameterizedTest
  @MethodSource("results")
  void resultCanBeCopied(Supplier<Object> source) {
    shop.cache("results").put("it", source.get());

    assertThat(source.get()).isEqualTo(shop.cache("results").get("it"));
  }

  @Test
  void nullAndOptionalResultsHit() {
    memo.result("it", () -> null);
    memo.result("some", () -> Optional.of(customer()));

    assertThat(shop.<Object>hit()).isNull();
    assertThat(shop.cache("results").get("some")).isEqualTo(customer());
  }

  @Test
  void changingAResultOrAHitLeavesTheCacheAlone() {
    memo.result("it", CachedResultsTest::response).getBody().setName("changed");
    shop.<ResponseEntity<CustomerDto>>hit().getBody().getAddresses().clear();

    assertThat(shop.<ResponseEntity<CustomerDto>>hit().getBody()).isEqualTo(customer());
  }

  @Test
  void erasingAUsersPasswordAfterALoginLeavesTheCachedOne() {
    memo.result("it", CachedResultsTest::user).eraseCredentials();
    shop.<User>hit().eraseCredentials();

    assertThat(shop.<User>hit().getPassword()).isEqualTo("hash");
    assertThat(shop.<User>hit().getAuthorities()).isEqualTo(user().getAuthorities());
  }

  @Test
  void singletonsStayThemselves() {
    memo.result("it", () -> List.of(Page.empty(), Delivery.Pickup.INSTANCE, HttpMethod.GET));
    List<Object> hit = shop.hit();

    assertThat(((Page<?>) hit.get(0)).getPageable()).isSameAs(Pageable.unpaged());
    assertThat(hit.get(1)).isSameAs(Delivery.Pickup.INSTANCE);
    assertThat(hit.get(2)).isSameAs(HttpMethod.GET);
  }

  @Test
  void headersStillIgnoreCase() {
    memo.result("it", CachedResultsTest::response);
    HttpHeaders headers = shop.<ResponseEntity<?>>hit().getHeaders();

    assertThat(headers.getFirst("etag")).isEqualTo("\"7\"");
    assertThat(headers.getContentType()).isEqualTo(MediaType.APPLICATION_JSON);
  }

  @Test
  void resultThatHoldsAResourceIsKeptItselfOnTheHeapAndLeavesNoOldValueOnRedis() {
    var report = new Report("secret", Thread.currentThread());
    memo.replace("it", "old");

    assertThat(memo.replace("it", report)).isSameAs(report);

    assertThat(shop.cache("results").get("it")).isSameAs(shop.isOnRedis() ? null : report);
  }

  @Test
  void plainCallRefusesWhatHoldsAResourceAndKeepsTheOldValue() {
    var cache = shop.cache("results");
    cache.put("it", "old");

    assertThatThrownBy(() -> cache.put("it", List.of(new Report("secret", Thread.currentThread()))))
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll("'results'", ".worker", "java.lang.Thread", "transient")
        .hasMessageNotContaining("secret");
    assertThat(cache.get("it")).isEqualTo("old");
  }

  @Test
  void generatedMessageHits() {
    Value text = Value.newBuilder().setStringValue("tea").build();
    Struct message = Struct.newBuilder().putFields("name", text).build();

    shop.cache("results").put("it", message);

    assertThat(shop.<Object>hit()).isEqualTo(message);
  }

  @Test
  void classOfAnotherLibraryHitsOnTheHeapAndMustBeAllowedOnRedis() {
    Supplier<Object> source = () -> new org.joda.time.LocalDate(2027, 1, 4);

    if (shop.isOnRedis()) {
      assertThat(memo.result("it", source)).isEqualTo(source.get());
      assertThatThrownBy(() -> shop.cache("results").put("it", source.get()))
          .hasMessageContainingAll("'results'", "org.joda.time", "mayfly.redis.allowed-classes");
      assertThat(shop.cache("results")).isEmpty();
    } else {
      memo.result("it", source);
      assertThat(shop.<Object>hit()).isEqualTo(source.get());
    }
  }
}
