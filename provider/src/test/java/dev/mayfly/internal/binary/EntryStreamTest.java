package dev.mayfly.internal.binary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;

final class EntryStreamTest {
  private final ByteArrayOutputStream file = new ByteArrayOutputStream();
  private final EntryWriter writer = new EntryWriter(Codecs.create(), new DataOutputStream(file));

  record Item(Object content) {}

  record Picky(int number) {
    static volatile int refused = -1;

    Picky {
      if (number == refused) {
        throw new IllegalArgumentException();
      }
    }
  }

  private static EntryReader readerOf(byte[] bytes) {
    return new EntryReader(Codecs.create(), new DataInputStream(new ByteArrayInputStream(bytes)));
  }

  @Test
  void classIsDescribedOnceForAllEntries() throws IOException {
    for (int i = 0; i < 1_000; i++) {
      writer.write(i, new Item(i), null);
    }
    writer.finish();

    assertThat(file.size()).isLessThan(25 * 1_000);
    EntryReader reader = readerOf(file.toByteArray());
    for (int i = 0; i < 1_000; i++) {
      assertThat(reader.read()).containsExactly(i, new Item(i), null);
    }
    assertThat(reader.read()).isNull();
  }

  @Test
  void keyAndValueShareNothing() throws IOException {
    var list = new ArrayList<>();
    writer.write(list, list);

    List<Object> entry = readerOf(file.toByteArray()).read();

    assertThat(entry.get(0)).isEqualTo(entry.get(1)).isNotSameAs(entry.get(1));
  }

  @Test
  void entryThatCannotBeWrittenSpoilsNoOther() throws IOException {
    assertThatThrownBy(() -> writer.write(new Item(1), List.of(Thread.currentThread())))
        .isInstanceOf(CacheException.class);
    writer.write(List.of(2), new Item(2));

    assertThat(readerOf(file.toByteArray()).read()).containsExactly(List.of(2), new Item(2));
  }

  @Test
  void entryThatCannotBeReadSpoilsNoOtherThoughItDescribedTheirClasses() throws IOException {
    writer.write(new Picky(1), new Item(1));
    writer.write(new Picky(2), new Item(2));
    Picky.refused = 1;

    EntryReader reader = readerOf(file.toByteArray());

    assertThatThrownBy(reader::read).isInstanceOf(CacheException.class);
    assertThat(reader.read()).containsExactly(new Picky(2), new Item(2));
  }

  @Test
  void everyCutAndEveryFlippedBitIsNoticed() throws IOException {
    writer.write("key", new Item(1));
    writer.finish();
    byte[] whole = file.toByteArray();

    for (int i = 0; i < whole.length; i++) {
      byte[] flipped = whole.clone();
      flipped[i] ^= (byte) (1 << (i % 8));
      for (byte[] damaged : List.of(Arrays.copyOf(whole, i), flipped)) {
        EntryReader reader = readerOf(damaged);
        assertThatIOException()
            .isThrownBy(
                () -> {
                  reader.read();
                  reader.read();
                });
      }
    }
  }
}
