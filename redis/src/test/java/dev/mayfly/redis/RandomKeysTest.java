package dev.mayfly.redis;

import static dev.mayfly.redis.Instances.UNTYPED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.redis.OddKeys.Call;
import dev.mayfly.redis.OddKeys.Customer;
import dev.mayfly.redis.OddKeys.Email;
import dev.mayfly.redis.OddKeys.Labelled;
import dev.mayfly.redis.OddKeys.LazyHash;
import dev.mayfly.redis.OddKeys.LazyPath;
import dev.mayfly.redis.OddKeys.Price;
import dev.mayfly.redis.OddKeys.Regular;
import dev.mayfly.redis.OddKeys.Search;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.cache.interceptor.SimpleKey;

/** Nests keys of every kind at random, from so few values that many are equal or nearly so. */
final class RandomKeysTest {
  private static final int KEYS = Integer.getInteger("mayfly.random-keys", 1_500);

  @RegisterExtension static final SharedServer server = new SharedServer();
  @RegisterExtension final Instances instances = new Instances();

  private final Random random = new Random(Long.getLong("mayfly.seed", 1));

  @Test
  void cacheFindsExactlyWhatAHashMapFinds() {
    var cache = instances.cache(server.uri(), UNTYPED, "redis.allowed-classes=dev.mayfly.**");
    Map<Object, Object> model = new HashMap<>();

    for (int i = 0; i < KEYS; i++) {
      Object key = key(2);
      assertThat(cache.getAndPut(key, i)).as("key %d", i).isEqualTo(model.put(key, i));
    }

    Map<Object, Object> iterated = new HashMap<>();
    cache.forEach(entry -> iterated.put(entry.getKey(), entry.getValue()));
    assertThat(iterated).isEqualTo(model);
  }

  @SuppressWarnings("JdkObsolete")
  private Object key(int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(11)) {
      case 0 -> List.of(key(depth - 1));
      case 1 -> new LinkedList<>(List.of(key(depth - 1)));
      case 2 -> Set.of(key(depth - 1));
      case 3 -> Map.of(text(), key(depth - 1));
      case 4 -> Optional.of(key(depth - 1));
      case 5 -> new SimpleKey(key(depth - 1), array());
      case 6 -> new KeysTest.Pair(key(depth - 1), random.nextBoolean() ? null : text());
      case 7 -> new Search(key(depth - 1), random.nextInt(2));
      case 8 -> depth == 2 ? new Call(key(1)) : leaf();
      default -> leaf();
    };
  }

  private Object array() {
    return oneOf(new int[] {1}, new Integer[] {1}, new Object[] {1}, new long[0], new int[0]);
  }

  private Object leaf() {
    long id = random.nextInt(2);
    return oneOf(
        text(),
        id,
        (int) id,
        new ArrayList<>(),
        new Customer(id, text()),
        new Regular(id, random.nextInt(2)),
        new Labelled(id, text()),
        new LazyHash(text()),
        new LazyHash(text()).used(),
        new LazyPath(oneOf("a/b", "a\\b", "b")),
        new Email(text()),
        new Price(oneOf("1", "1.0", "10", "0.00", "0")));
  }

  /** The first two have one hash code. */
  private String text() {
    return oneOf("an", "c0", "AN", " an", "");
  }

  @SafeVarargs
  private <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
