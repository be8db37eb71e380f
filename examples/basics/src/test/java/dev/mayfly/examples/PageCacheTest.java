package dev.mayfly.examples;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PageCacheTest extends FakeTime {
  private String edition = "old";
  private final PageCache pages = new PageCache(manager, path -> edition);

  @BeforeEach
  void renderThreePages() {
    pages.page("/en/sencha", "tea");
    pages.page("/fr/sencha", "tea");
    pages.page("/fr/moka", "coffee");
    edition = "new";
  }

  @Test
  void changedCategoryRendersOnlyItsPagesAgain() {
    assertThat(pages.categoryChanged("tea")).isEqualTo(2);

    assertThat(pages.page("/en/sencha", "tea")).isEqualTo("new");
    assertThat(pages.page("/fr/moka", "coffee")).isEqualTo("old");
  }

  @Test
  void patternFindsAndDropsOneLanguage() {
    assertThat(pages.frenchPages()).containsExactly("/fr/moka", "/fr/sencha");
    assertThat(pages.frenchChanged()).isEqualTo(2);

    assertThat(pages.page("/en/sencha", "tea")).isEqualTo("old");
    assertThat(pages.page("/fr/moka", "coffee")).isEqualTo("new");
  }
}
