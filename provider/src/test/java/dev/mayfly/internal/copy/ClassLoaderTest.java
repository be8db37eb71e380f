package dev.mayfly.internal.copy;

import static dev.mayfly.testing.Eventually.afterCollection;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.cache.Cache;
import org.junit.jupiter.api.Test;

class ClassLoaderTest {
  public interface Service {}

  record Plain(Object content) {}

  record Handler() implements InvocationHandler, Serializable {
    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) {
      return "reply";
    }
  }

  @Test
  void copyHasTheClassesOfTheManagersLoader() throws Exception {
    try (URLClassLoader manager = loaderOf(Samples.class)) {
      var copier = new Copier<>("c", manager);
      Stream.of(
              new Samples.Node(1, 2),
              new Samples.Pair("immutable", 1),
              new Plain("immutable"),
              new Samples.Node[0],
              Samples.Colour.GREEN,
              Proxy.newProxyInstance(
                  getClass().getClassLoader(), new Class<?>[] {Service.class}, new Handler()))
          .map(value -> copier.decode(copier.encode(value)).getClass().getClassLoader())
          .forEach(loader -> assertThat(loader).isSameAs(manager));
      assertThat(copier.decode(copier.encode(Samples.Node.class)))
          .isSameAs(manager.loadClass(Samples.Node.class.getName()));
    }
  }

  @Test
  void classThatTheManagersLoaderLacksIsKept() {
    var copier = new Copier<>("c", ClassLoader.getPlatformClassLoader());
    assertThat(copier.decode(copier.encode(new Samples.Node(1, 2))))
        .isInstanceOf(Samples.Node.class);
  }

  @Test
  void applicationThatBundlesMayflyCanBeUnloaded() throws Exception {
    assertCollected(runApplication(loaderOf(Samples.class, Copier.class, Cache.class)));
  }

  @Test
  void applicationOnASharedMayflyCanBeUnloaded() throws Exception {
    try (URLClassLoader server = loaderOf(Copier.class, Cache.class)) {
      assertCollected(runApplication(new URLClassLoader(homesOf(Samples.class), server)));
    }
  }

  @Test
  void closedCacheLeavesNoOtherLoadersClassWithItsNeighbours() throws Exception {
    ClassLoader common = ClassLoader.getPlatformClassLoader();
    var neighbour = new Copier<>("open", common);
    neighbour.encode(new ArrayList<>()); // It joins the pool on first use.

    assertCollected(storeFromAPlugin(common));
    assertThat(neighbour.encode("still in use")).isEqualTo("still in use");
  }

  private static Reference<?> storeFromAPlugin(ClassLoader common) throws Exception {
    var copier = new Copier<>("closed", common);
    try (URLClassLoader plugin = loaderOf(Samples.class, Copier.class, Cache.class)) {
      copier.encode(plugin.loadClass(Application.class.getName()).getConstructor().newInstance());
      return new WeakReference<>(plugin);
    }
  }

  /** Sends its own classes down every route. */
  public static final class Application implements Callable<Object>, Serializable {
    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
    }

    @Override
    public Object call() {
      var copier = new Copier<>("c", getClass().getClassLoader());
      List<Object> values =
          new ArrayList<>(
              List.of(
                  this,
                  new Samples.Primitives(new Samples.Node[0], 1),
                  new Samples.Proxied(EnumSet.of(Samples.Colour.RED), false),
                  new Plain(Optional.of(Collections.unmodifiableList(new ArrayList<>())))));
      copier.decode(copier.encode(values));
      return copier.decode(copier.encode(new Samples.Custom(values)));
    }
  }

  private static Reference<?> runApplication(URLClassLoader loader) throws Exception {
    try (loader) {
      Class<?> type = loader.loadClass(Application.class.getName());
      Object copy = ((Callable<?>) type.getConstructor().newInstance()).call();
      assertThat(copy.getClass().getClassLoader() == loader).isTrue();
      return new WeakReference<>(loader);
    }
  }

  private static void assertCollected(Reference<?> loader) {
    // The JIT holds a loader for as long as it is compiling one of its methods.
    afterCollection("the loader was collected", () -> loader.refersTo(null));
  }

  private static URLClassLoader loaderOf(Class<?>... members) {
    return new URLClassLoader(homesOf(members), ClassLoader.getPlatformClassLoader());
  }

  private static URL[] homesOf(Class<?>... members) {
    return Stream.of(members)
        .map(member -> member.getProtectionDomain().getCodeSource().getLocation())
        .toArray(URL[]::new);
  }
}
