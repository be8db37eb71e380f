package dev.mayfly.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mayfly.internal.copy.Samples.Dto;
import java.nio.ByteBuffer;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;

/** Classes that are not Serializable. */
class PlainDataTest {
  private final Copier<Object, Object> copier = new Copier<>("plain", getClass().getClassLoader());

  static final class Lazy {
    private static Lazy instance;
    int uses;

    private Lazy() {}

    static synchronized Lazy get() {
      if (instance == null) {
        instance = new Lazy();
      }
      return instance;
    }
  }

  static final class Held {
    int uses;

    private Held() {}

    private static final class Holder {
      static final Held INSTANCE = new Held();
    }
  }

  interface Status {
    Status UNKNOWN =
        new Status() {
          @SuppressWarnings("unused") // It makes the class mutable.
          int uses;
        };
  }

  @Test
  void singletonsAndConstantsStayThemselves() {
    Object[] constants = {Lazy.get(), Held.Holder.INSTANCE, Status.UNKNOWN, new Object()};
    assertThat(copy(constants)).isNotSameAs(constants).containsExactly(constants);
  }

  static final class Settings {
    String colour = "red";
  }

  private static final Settings CURRENT = new Settings();

  @Test
  void ordinaryObjectIsCopiedThoughAnotherClassKeepsItInAStaticField() {
    assertThat(copy(CURRENT)).isNotSameAs(CURRENT).hasFieldOrPropertyWithValue("colour", "red");
  }

  record Line(List<Object> parts) {}

  @Test
  void recordThatItsOwnPartsReferToIsCopied() {
    var line = new Line(new ArrayList<>());
    line.parts().add(line);
    Line copy = copy(line);

    assertThat(copy.parts().get(0)).isSameAs(copy).isNotSameAs(line);
  }

  static final class Team {
    Set<Member> members = new HashSet<>();
    Set<Dto> tags = new HashSet<>();
  }

  static final class Member {
    Team team;

    @Override
    public boolean equals(Object other) {
      return other == this;
    }

    @Override
    public int hashCode() {
      return team.tags.size();
    }
  }

  @Test
  void setIsSoundWhenItsElementsHashAnotherSetOnTheSameCycle() {
    var team = new Team();
    team.tags.add(new Dto(team));
    var member = new Member();
    member.team = team;
    team.members.add(member);
    Team copy = copy(team);

    assertThat(copy.members.contains(copy.members.iterator().next())).isTrue();
  }

  /** Holds one element, in the place that its hash code picks. */
  static final class Slots extends AbstractSet<Object> {
    private final Object[] table = new Object[1];
    private int hash;

    Slots(Object element) {
      table[0] = element;
      hash = element.hashCode();
    }

    @Override
    public boolean contains(Object element) {
      return element.hashCode() == hash && element.equals(table[0]);
    }

    @Override
    public Iterator<Object> iterator() {
      return Arrays.stream(table).filter(Objects::nonNull).iterator();
    }

    @Override
    public int size() {
      return 1;
    }
  }

  @Test
  void hashTableOfAnotherLibraryIsCopiedOnlyIfTheCopyFindsItsKeys() {
    var element = new ArrayList<>(List.of("a"));
    assertThat(copy(new Slots(element)).contains(element)).isTrue();

    assertThatThrownBy(() -> copy(new Slots(new Dto("hashed by identity"))))
        .isInstanceOf(CacheException.class)
        .hasMessageContaining("would no longer find its keys");
  }

  @Test
  void immutableGraphWithManyPathsToEachObjectIsShared() {
    Object value = "leaf";
    for (int i = 0; i < 40; i++) {
      value = new Line(List.of(value, value));
    }
    assertThat(copier.encode(value) instanceof Template).isFalse();
  }

  @Test
  void bufferKeepsItsPositionAndSharesNoBytes() {
    ByteBuffer buffer = ByteBuffer.wrap(new byte[] {1, 2, 3}, 1, 1);
    ByteBuffer copy = copy(buffer);
    assertThat(copy).isEqualTo(buffer);

    buffer.put(1, (byte) 9);
    assertThat(copy.get()).isEqualTo((byte) 2);
  }

  @SuppressWarnings("unchecked")
  private <T> T copy(T value) {
    return (T) copier.decode(copier.encode(value));
  }
}
