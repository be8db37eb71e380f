package dev.mayfly.corpus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.protobuf.Struct;
import com.shop.Address;
import com.shop.Baskets;
import com.shop.CustomerDto;
import com.shop.Delivery;
import com.shop.Money;
import com.shop.Receipt;
import dev.mayfly.internal.copy.Copier;
import dev.mayfly.testing.RecordingLog;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.util.LinkedCaseInsensitiveMap;

/** Libraries' values are really copied on the heap: none is merely kept by reference. */
class HeapCopiesTest {
  @RegisterExtension final RecordingLog log = new RecordingLog();

  private final Copier<Object, Object> copier = new Copier<>("copies", getClass().getClassLoader());

  @AfterEach
  void nothingWasKeptByReference() {
    assertThat(log.messages()).isEmpty();
  }

  private static CustomerDto customer() {
    var customer = new CustomerDto();
    customer.setName("Ada");
    customer.getAddresses().add(Address.builder().city("Bath").line("1").line("2").build());
    return customer;
  }

  static Stream<Named<Object>> mutableValues() {
    var multimap = ArrayListMultimap.<String, Object>create();
    multimap.put("ada", customer());
    var table = HashBasedTable.<Integer, Integer, Object>create();
    table.put(1, 2, customer());
    var row = DSL.using(SQLDialect.H2).newRecord(DSL.field("name", String.class)).values("Ada");
    return Stream.of(
        named("Lombok", customer()),
        named("an empty page", Page.empty()),
        named("an unpaged page", new PageImpl<>(List.of(customer()))),
        named(
            "a sorted page",
            new PageImpl<>(List.of(customer()), PageRequest.of(1, 1, Sort.by("name")), 9)),
        named("a response", response()),
        named("Guava's list", ImmutableList.of(customer(), customer())),
        named("Guava's map", ImmutableMap.of(1, customer(), 2, customer())),
        named("Guava's sorted map", ImmutableSortedMap.of(1, customer())),
        named("Guava's multimap", multimap),
        named("Guava's bimap", HashBiMap.create(Map.of(1, customer()))),
        named("Guava's table", table),
        named("Kotlin's data class", Baskets.full()),
        named("Kotlin's lazy property", new Receipt(Baskets.full().getItems())),
        named("Joda's mutable time", new org.joda.time.MutableDateTime(0)),
        named("jOOQ's record", row),
        named("Jackson 2's tree", tree()),
        named("Jackson 2's tree in a wrapper", Collections.synchronizedMap(holding(tree()))),
        named(
            "Jackson 3's tree",
            tools.jackson.databind.node.JsonNodeFactory.instance
                .objectNode()
                .put("total", new BigDecimal("1234567890123456.78"))
                .put("count", 7L)));
  }

  private static Map<String, Object> holding(Object value) {
    return new HashMap<>(Map.of("value", value));
  }

  private static ObjectNode tree() {
    return JsonNodeFactory.instance
        .objectNode()
        .put("total", new BigDecimal("1234567890123456.78"))
        .put("count", 7L);
  }

  private static ResponseEntity<CustomerDto> response() {
    return ResponseEntity.ok().contentType(MediaType.APPLICATION_JSON).eTag("1").body(customer());
  }

  @ParameterizedTest
  @MethodSource("mutableValues")
  void copyEqualsItsOriginal(Object value) {
    // Printing and comparing fill the caches that many of these classes keep in transient fields.
    assertThat(copy(value)).isEqualTo(value).hasToString(value.toString()).isNotSameAs(value);
    assertThat(copy(value)).isEqualTo(value).hasSameHashCodeAs(value).hasSameClassAs(value);
    assertThat(copier.decode(copier.encode(value))).isEqualTo(value);
  }

  static Stream<Object> immutableValues() {
    return Stream.of(
        Pageable.unpaged(),
        Sort.unsorted(),
        MediaType.parseMediaType("text/plain;charset=UTF-8"),
        Struct.newBuilder().build(),
        ImmutableList.of("a", "b"),
        ImmutableMap.of("a", ImmutableSet.of(1, 2)),
        Delivery.Pickup.INSTANCE,
        Baskets.empty());
  }

  @ParameterizedTest
  @MethodSource("immutableValues")
  void immutableValueOrSingletonStaysItself(Object value) {
    assertThat(copy(value)).isSameAs(value);
  }

  @Test
  void generatedClassThatRemembersItsHashIsFoundInASet() {
    Set<Money> prices = Set.of(Money.of(1, "EUR"), Money.of(2, "EUR"));
    assertThat(copy(prices).contains(Money.of(2, "EUR"))).isTrue();
  }

  @Test
  void guavaSetOfObjectsWithoutEqualsFindsItsCopies() {
    ImmutableSet<int[]> copy = copy(ImmutableSet.of(new int[1], new int[2], new int[3]));
    assertThat(copy.asList()).allMatch(copy::contains);
  }

  @Test
  void headersStayCaseInsensitiveAndTheirViewsShowTheCopy() {
    var headers = new LinkedCaseInsensitiveMap<String>();
    headers.put(HttpHeaders.ETAG, "1");
    assertThat(headers.keySet()).hasSize(1);
    var copy = copy(headers);
    copy.put("Age", "2");

    assertThat(copy.get("etag")).isEqualTo("1");
    assertThat(copy.keySet()).containsExactly("ETag", "Age");
    assertThat(headers).hasSize(1);
  }

  @Test
  void erasingAUsersPasswordLeavesTheCachedOne() {
    UserDetails user = User.withUsername("ada").password("secret").roles("A", "B").build();
    Object stored = copier.encodeOrShare(user);
    ((User) user).eraseCredentials();
    ((User) copier.decode(stored)).eraseCredentials();

    assertThat(((User) copier.decode(stored)).getPassword()).isEqualTo("secret");
  }

  static final class Document extends HashMap<String, Object> {}

  @Test
  void treeKeepsItsDigitsInsideASubclassOfAJdkCollection() {
    var document = new Document();
    document.put("trees", new ArrayList<>(List.of(tree())));
    document.put("tree", tree());

    assertThat(copy(document)).isEqualTo(document).isNotSameAs(document);
  }

  @SuppressWarnings("unchecked")
  private <T> T copy(T value) {
    return (T) copier.decode(copier.encodeOrShare(value));
  }
}
