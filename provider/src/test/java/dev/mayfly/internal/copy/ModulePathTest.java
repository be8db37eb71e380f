package dev.mayfly.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;
import javax.cache.CacheException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Values from a named module that exports its package, but does not open it. */
class ModulePathTest {
  private static final String SHOP =
      """
      package shop;

      import java.io.Serializable;
      import java.util.List;

      public class Shop {
        public static class Basket implements Serializable {
          private final List<String> items;
          Basket(List<String> items) { this.items = items; }
          @Override public String toString() { return "Basket" + items; }
        }
        public record Receipt(List<String> items) {}
        record Note(List<String> items) implements Serializable {}
        record Draft(List<String> items) {}

        public static Object basket(List<String> items) { return new Basket(items); }
        public static Object receipt(List<String> items) { return new Receipt(items); }
        public static Object note(List<String> items) { return new Note(items); }
        public static Object draft(List<String> items) { return new Draft(items); }
      }
      """;

  private static ClassLoader loader;

  private final Copier<Object, Object> copier = new Copier<>("shop", loader);
  private final List<String> items = new ArrayList<>(List.of("tea"));

  @BeforeAll
  static void compileModule(@TempDir Path folder) throws Exception {
    Path info =
        Files.writeString(folder.resolve("module-info.java"), "module shop {exports shop;}");
    Path shop = Files.writeString(folder.resolve("Shop.java"), SHOP);
    Path classes = folder.resolve("classes");
    ToolProvider.findFirst("javac")
        .orElseThrow()
        .run(System.out, System.err, "-d", classes.toString(), info.toString(), shop.toString());
    ModuleLayer boot = ModuleLayer.boot();
    var graph =
        boot.configuration().resolve(ModuleFinder.of(classes), ModuleFinder.of(), Set.of("shop"));
    loader = boot.defineModulesWithOneLoader(graph, null).findLoader("shop");
  }

  @Test
  void serializableClassIsCopied() throws Exception {
    assertThat(copyOf("basket")).hasToString("Basket[tea]");
  }

  @Test
  void serializableRecordIsCopied() throws Exception {
    assertThat(copyOf("note")).hasToString("Note[items=[tea]]");
  }

  @Test
  void publicRecordIsCopied() throws Exception {
    assertThat(copyOf("receipt")).hasToString("Receipt[items=[tea]]");
  }

  @Test
  void hiddenRecordMustBeSerializable() {
    assertThatThrownBy(() -> copyOf("draft"))
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll("shop.Shop$Draft", "Serializable");
  }

  private Object copyOf(String factory) throws Exception {
    Object value = loader.loadClass("shop.Shop").getMethod(factory, List.class).invoke(null, items);
    Object stored = copier.encode(value);
    items.clear();
    return copier.decode(stored);
  }
}
