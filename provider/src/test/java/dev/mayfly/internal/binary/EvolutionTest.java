package dev.mayfly.internal.binary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;

/** Each class named Old... is read as the class New..., as if a deploy had changed it. */
@SuppressWarnings("UnusedVariable")
final class EvolutionTest {
  private static Object redeployed(Object value) {
    byte[] bytes = Codecs.rename(Codecs.create().encode(value), "$Old", "$New");
    return Codecs.create().decode(bytes, 0);
  }

  private static void assertAbsent(Object value, String reason) {
    assertThatThrownBy(() -> redeployed(value))
        .isExactlyInstanceOf(CacheException.class)
        .hasMessageContaining(reason);
  }

  static final class OldUser implements Serializable {
    private static final long serialVersionUID = 1L;
    String name = "Ada";
    long removedNumber = -5;
    Object removed;
    Object tail = "end";
  }

  static final class NewUser implements Serializable {
    private static final long serialVersionUID = 1L;
    Object tail;
    int added;
    String name;
  }

  record OldGone(Object content) {}

  enum OldGoneKind {
    ONE
  }

  @Test
  void declaredVersionSurvivesAddedRemovedAndReorderedFields() {
    var user = new OldUser();
    user.removed = new ArrayList<>(List.of(1));
    user.tail = user.removed;

    assertThat(redeployed(user))
        .isInstanceOf(NewUser.class)
        .extracting("name", "added", "tail")
        .containsExactly("Ada", 0, List.of(1));
  }

  @Test
  void removedFieldMayHoldClassesThatAreGone() {
    var user = new OldUser();
    user.removed = List.of(new OldGone(OldGoneKind.ONE), new OldGone[] {new OldGone(1)});

    assertThat(redeployed(user)).extracting("name", "tail").containsExactly("Ada", "end");
  }

  @Test
  void keptFieldNeverGetsAPartWithGaps() {
    var user = new OldUser();
    user.removed = new Object[] {new OldGone(1)};
    user.tail = user.removed;

    assertAbsent(user, "a field that is gone");
    assertAbsent(new OldGone(1), "cannot find");
  }

  record OldQuota(String owner) implements Serializable {
    private static final long serialVersionUID = 1L;
  }

  static final class NewQuota implements Serializable {
    private static final long serialVersionUID = 1L;
    String owner;
    int limit;

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      ObjectInputStream.GetField stored = in.readFields();
      owner = (String) stored.get("owner", "nobody");
      limit = stored.get("limit", 100);
    }
  }

  @Test
  void recordMayBecomeAClassWhoseHookGivesANewFieldItsDefault() {
    assertThat(redeployed(new OldQuota("Ada")))
        .extracting("owner", "limit")
        .containsExactly("Ada", 100);
  }

  record OldPoint(int x, int y) {}

  record NewPoint(int y, int x) {}

  @Test
  void reorderedComponentsKeepTheirNames() {
    assertThat(redeployed(new OldPoint(1, 2))).isEqualTo(new NewPoint(2, 1));
  }

  record OldPrice(long cents) {}

  record NewPrice(long cents, String currency) {}

  record OldIds(List<String> ids) {}

  record NewIds(List<Long> ids) {}

  @Test
  void withoutADeclaredVersionAnyChangeOfFieldsMakesItAbsent() {
    assertAbsent(new OldPrice(1), "another version");
    assertAbsent(new OldIds(List.of("1")), "another version");
  }

  record OldCart(String owner, int removed) {
    private static final long serialVersionUID = 7L;
  }

  record NewCart(long added, String owner) {
    private static final long serialVersionUID = 7L;
  }

  @Test
  void recordWithADeclaredVersionGetsZeroForANewComponent() {
    assertThat(redeployed(new OldCart("Ada", 1))).isEqualTo(new NewCart(0, "Ada"));
  }

  static class OldBase implements Serializable {
    private static final long serialVersionUID = 1L;
  }

  static class NewBase implements Serializable {
    private static final long serialVersionUID = 2L;
  }

  static final class OldHeir extends OldBase {
    private static final long serialVersionUID = 1L;
  }

  static final class NewHeir extends NewBase {
    private static final long serialVersionUID = 1L;
  }

  record OldWide(int number, Object text) {
    private static final long serialVersionUID = 1L;
  }

  record NewWide(long number, Object text) {
    private static final long serialVersionUID = 1L;
  }

  @Test
  void anotherDeclaredVersionOrAnotherTypeOfAFieldMakesItAbsent() {
    assertAbsent(new OldHeir(), "another version");
    assertAbsent(new OldWide(1, ""), "another version");
  }

  enum OldColour {
    RED,
    GREEN
  }

  enum NewColour {
    BLUE,
    RED
  }

  @Test
  void enumConstantsGoByName() {
    assertThat(redeployed(OldColour.RED)).isEqualTo(NewColour.RED);
    assertAbsent(OldColour.GREEN, "lacks");
  }

  record OldFee(int cents) {
    static final OldFee USUAL = new OldFee(5);
    static final OldFee NONE = new OldFee(0);
  }

  record NewFee(int cents) {
    static final NewFee USUAL = new NewFee(7);
    static final NewFee NONE = new NewFee(0);
  }

  @Test
  void valueThatWasAConstantKeepsItsContentsWhenTheConstantChanges() {
    assertThat(redeployed(OldFee.USUAL)).isEqualTo(new NewFee(5));
    assertThat(redeployed(OldFee.NONE)).isSameAs(NewFee.NONE);
  }
}
