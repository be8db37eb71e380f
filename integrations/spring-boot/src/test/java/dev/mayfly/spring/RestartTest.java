package dev.mayfly.spring;

import static dev.mayfly.spring.Contexts.starter;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mayfly.ValueCodec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;

/** A snapshot carries an application's cached methods from one start to the next. */
final class RestartTest {
  static class Titles {
    private final List<Integer> asked = new ArrayList<>();

    @Cacheable("titles")
    public String find(String language, int id) {
      asked.add(id);
      return id == 0 ? null : language + id;
    }

    @CacheEvict("titles")
    public void change(String language, int id) {}

    public List<Integer> asked() {
      return asked;
    }
  }

  /** Changes a title while the application stops. */
  record Editor(Titles titles) implements AutoCloseable {
    @Override
    public void close() {
      titles.change("en", 2);
    }
  }

  public static final class TextCodec implements ValueCodec<String> {
    @Override
    public byte[] encode(String value) {
      return value.getBytes(UTF_8);
    }

    @Override
    public String decode(byte[] bytes) {
      return new String(bytes, UTF_8);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"binary", "dev.mayfly.spring.RestartTest$TextCodec"})
  void resultsAndNullsSurviveUnlessEvictedDuringShutdown(String codec, @TempDir Path directory) {
    ApplicationContextRunner application =
        starter()
            .withBean(Titles.class)
            .withBean(Editor.class)
            .withPropertyValues(
                "mayfly.snapshot-directory=" + directory,
                "mayfly.defaults.snapshot=true",
                "mayfly.defaults.codec=" + codec);

    for (List<Integer> expected : List.of(List.of(0, 1, 2), List.of(2))) {
      application.run(
          context -> {
            Titles titles = context.getBean(Titles.class);
            assertThat(titles.find("en", 0)).isNull();
            assertThat(titles.find("en", 1)).isEqualTo("en1");
            assertThat(titles.find("en", 2)).isEqualTo("en2");
            assertThat(titles.asked()).isEqualTo(expected);
          });
    }
  }
}
