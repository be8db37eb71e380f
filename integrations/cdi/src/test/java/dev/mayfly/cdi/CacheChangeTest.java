package dev.mayfly.cdi;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CacheChangeTest extends WeldFixture {
  private Catalog catalog;

  @BeforeEach
  void cacheTwoTitlesThatTheDatabaseNoLongerHas() {
    catalog = start(Catalog.class);
    catalog.rename("1", "Emma");
    catalog.rename("2", "Dune");
    catalog.changeBehindTheCache("1", "changed");
    catalog.changeBehindTheCache("2", "changed");
  }

  @Test
  void putStoresTheValueUnderTheOtherArguments() {
    assertThat(catalog.title("1")).isEqualTo("Emma");
    assertThat(catalog.title("2")).isEqualTo("Dune");
  }

  @Test
  void putOfNullDropsTheOldValue() {
    catalog.rename("1", null);
    assertThat(catalog.title("1")).isNull();
  }

  @Test
  void removeDropsOneKey() {
    catalog.delete("1");
    assertThat(catalog.title("1")).isNull();
    assertThat(catalog.title("2")).isEqualTo("Dune");
  }

  @Test
  void removeAllDropsEveryKey() {
    catalog.deleteAll();
    assertThat(cache("titles")).isEmpty();
  }
}
