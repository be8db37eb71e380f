package dev.mayfly.internal.binary;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Servers and files hold these bytes for longer than a release lasts. */
final class WireFormatTest {
  private static final String STORED =
      """
      095400015e6465762e6d6179666c792e696e7465726e616c2e62696e6172792e57697265466f726d617454657374
      244f72646572fce0eab7070406046964000a6c696e6573000872657374001273616d654c696e65733103015c6465
      762e6d6179666c792e696e7465726e616c2e62696e6172792e57697265466f726d617454657374244c696e655201
      015c6465762e6d6179666c792e696e7465726e616c2e62696e6172792e57697265466f726d617454657374244c69
      6e65fc87c0c51103000e61727469636c6505107175616e74697479080c7765696768746506035c6465762e6d6179
      666c792e696e7465726e616c2e62696e6172792e57697265466f726d617454657374244c696e655c6465762e6d61
      79666c792e696e7465726e616c2e62696e6172792e57697265466f726d617454657374244c696e65084e4f4e4510
      04011a53747265616d2e746f4c697374160201266a6176612e74696d652e4461794f665765656b0904010c4d6170
      2e6f66130501206a6176612e6c616e672e537472696e670c04011241727261794c69737440d70441024202067465
      6104000000000000e03f434202000000000000000000004406080011088e4e17c8d87e80a3050045020c4d4f4e44
      415946020d0247050148010203ac4100a101aced00057372002e6465762e6d6179666c792e696e7465726e616c2e
      62696e6172792e57697265466f726d617454657374244e6f746500000000000000010300014c0005776f72647374
      00104c6a6176612f7574696c2f4c6973743b7870737200256465762e6d6179666c792e696e7465726e616c2e6269
      6e6172792e5368656c6c24506172740000000000000000020001490005696e64657878700000000078010100d32f
      85bb
      """;

  record Line(String article, int quantity, double weight) {
    static final Line NONE = new Line("", 0, 0);
  }

  static final class Note implements Serializable {
    private static final long serialVersionUID = 1L;
    List<String> words = new ArrayList<>(List.of("€"));

    private void writeObject(ObjectOutputStream out) throws IOException {
      out.defaultWriteObject();
    }
  }

  static final class Order {
    long id = -300;
    Line[] lines = {new Line("tea", 2, 0.5), Line.NONE};
    Object sameLines = lines;
    Object rest =
        List.of(
            new BigDecimal("49.99"),
            LocalDateTime.of(2027, 1, 4, 12, 0),
            DayOfWeek.MONDAY,
            Map.of(1L, String.class),
            new Note());
  }

  @Test
  void storedBytesStillReadAsTheirValue() {
    Object read = Codecs.create().decode(HexFormat.of().parseHex(STORED.replace("\n", "")), 0);

    assertThat(read).usingRecursiveComparison().withStrictTypeChecking().isEqualTo(new Order());
  }

  @Test
  void leavesKeepTheirCodes() {
    String names = Leaf.ALL.stream().map(leaf -> leaf.type().getSimpleName()).collect(joining(" "));

    assertThat(Wire.FIRST_LEAF + Leaf.ALL.size()).isLessThanOrEqualTo(Wire.FIRST_DESCRIPTOR);
    assertThat(names)
        .startsWith(
            """
            Boolean Byte Character Short Integer Long Float Double BigInteger BigDecimal UUID Instant \
            Duration LocalDate LocalTime LocalDateTime OffsetDateTime ZonedDateTime ZoneId Period Year \
            YearMonth Date Currency URI Charset OptionalInt OptionalLong OptionalDouble EmptyList \
            EmptySet EmptyMap Object byte[] boolean[] char[] short[] int[] long[] float[] double[] \
            ByteBuffer""");
  }
}
