package dev.mayfly.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.MayflyCachingProvider;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.cache.Cache;

final class SpringAnnotationsTest {
  @RegisterExtension static final RunningLibrary library = new RunningLibrary();

  private final Catalog catalog = library.bean(Catalog.class);

  @Test
  void bootFindsTheProvider() {
    assertThat(library.bean(CacheManager.class).getCachingProvider())
        .isInstanceOf(MayflyCachingProvider.class);
  }

  @Test
  void secondCallGetsTheFirstResult() {
    catalog.title("1", () -> "Dune");

    assertThat(catalog.title("1", () -> "again")).isEqualTo("Dune");
    assertThat(catalog.title("2", () -> "Emma")).isEqualTo("Emma");
  }

  @Test
  void nullIsCached() {
    catalog.title("1", () -> null);
    catalog.syncTitle("2", () -> null);

    assertThat(catalog.title("1", () -> "again")).isNull();
    assertThat(catalog.syncTitle("2", () -> "again")).isNull();
  }

  @Test
  void optionalIsCachedWhetherPresentOrEmpty() {
    catalog.findTitle("1", Optional.of("Dune"));
    catalog.findTitle("2", Optional.empty());

    assertThat(catalog.findTitle("1", Optional.empty())).contains("Dune");
    assertThat(catalog.findTitle("2", Optional.of("again"))).isEmpty();
  }

  @Test
  void keyOfSeveralParametersIsFoundAgain() {
    catalog.shelf(Genre.FICTION, 1);
    catalog.shelf(Genre.FICTION, 1);
    catalog.shelf(Genre.FICTION, 2);

    assertThat(library.bean(CacheManager.class).getCache("shelves")).hasSize(2);
  }

  @Test
  void changingAResultLeavesTheCachedOneAlone() {
    catalog.shelf(Genre.FICTION, 1).titles().clear();
    catalog.shelf(Genre.FICTION, 1).titles().clear();

    assertThat(catalog.shelf(Genre.FICTION, 1).titles()).containsExactly("Floor 1");
  }

  @Test
  void putReplacesAndEvictRemoves() {
    catalog.title("1", () -> "Dune");
    catalog.title("2", () -> "Emma");

    catalog.rename("1", "Dune Messiah");
    catalog.withdraw("2");

    assertThat(catalog.title("1", () -> "again")).isEqualTo("Dune Messiah");
    assertThat(catalog.title("2", () -> "again")).isEqualTo("again");
  }

  @Test
  void putIfAbsentKeepsTheFirstValue() {
    Cache titles = library.bean(org.springframework.cache.CacheManager.class).getCache("titles");

    assertThat(titles.putIfAbsent("1", "Dune")).isNull();
    assertThat(titles.putIfAbsent("1", "Emma").get()).isEqualTo("Dune");
  }

  @Test
  void syncCallWaitsForTheOneInProgress() throws Exception {
    FutureTask<String> second = new FutureTask<>(() -> catalog.syncTitle("1", () -> "second"));
    Thread caller = new Thread(second);

    catalog.syncTitle(
        "1",
        () -> {
          caller.start();
          while (caller.getState() == Thread.State.RUNNABLE) {
            Thread.onSpinWait();
          }
          return "first";
        });

    assertThat(second.get()).isEqualTo("first");
  }

  @Test
  void syncCallHoldsUpNoOtherKey() {
    String title =
        catalog.syncTitle(
            "1",
            () -> CompletableFuture.supplyAsync(() -> catalog.syncTitle("2", () -> "Emma")).join());

    assertThat(title).isEqualTo("Emma");
  }

  @Test
  void syncCallsNestDeeplyInOneCache() {
    assertThat(nested(50)).hasSize(50);

    assertThat(catalog.syncTitle("25", () -> "again")).hasSize(25);
  }

  private String nested(int depth) {
    return depth == 0 ? "" : catalog.syncTitle("" + depth, () -> "x" + nested(depth - 1));
  }

  @Test
  void syncCallThatNeedsItsOwnResultFailsInsteadOfHanging() {
    assertThatThrownBy(() -> catalog.syncTitle("1", () -> catalog.syncTitle("1", () -> "inner")))
        .isInstanceOf(CacheException.class)
        .hasMessageContaining("titles");
  }

  @Test
  void syncCallMayClearItsOwnCache() {
    catalog.title("2", () -> "Emma");

    catalog.syncTitle(
        "1",
        () -> {
          catalog.withdrawAll();
          return "Dune";
        });

    assertThat(catalog.title("2", () -> "again")).isEqualTo("again");
  }

  @Test
  void syncCallThrowsTheMethodsOwnExceptionAndCachesNothing() {
    RuntimeException failure = new IllegalStateException();

    assertThatThrownBy(
            () ->
                catalog.syncTitle(
                    "1",
                    () -> {
                      throw failure;
                    }))
        .isSameAs(failure);
    assertThat(catalog.syncTitle("1", () -> "Dune")).isEqualTo("Dune");
  }
}
