package dev.mayfly.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.Lifetime;
import dev.mayfly.internal.cache.Call;
import dev.mayfly.internal.cache.MethodCache;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class MethodsOnHeapTest extends CachedMethodContract {
  @Override
  Map<String, Object> settings() {
    return Map.of();
  }

  @Override
  void assertNothingIsLeft() {
    assertThat(books).isEmpty();
    // A key's first ticket voids those that share it when it ends, and a leftover would be first.
    for (int id = 1; id <= 2; id++) {
      Call<Object> call = MethodCache.of(books).begin(id, /* shared= */ false);
      Call<Object> sharer = MethodCache.of(books).begin(id, /* shared= */ false);
      call.abandon();
      sharer.complete("shared", Lifetime.DEFAULT, List.of());
      assertThat(books.get(id)).isNull();
    }
  }

  @Test
  void resultThatCannotBeCopiedIsKeptByReference() {
    Thread result = new Thread(() -> {});

    shelf.find(1, () -> result);

    assertThat(shelf.find(1, CACHED)).isSameAs(result);
  }
}
