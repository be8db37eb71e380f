package dev.mayfly.internal.copy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Random;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;

class SerializerTest {
  private final Serializer serializer = filteredBy(null);

  record PriceV1(String sku, Optional<String> note) {}

  record PriceV2(long cents, String sku, String currency) {}

  record PriceV3(int sku) {}

  static final class PriceV4 {}

  private static final PriceV1 PRICE = new PriceV1("tea", Optional.of("new"));

  /** Servers hold bytes like these. If this test fails, mend the code and not the bytes. */
  private static final byte[] GOLDEN =
      HexFormat.of()
          .parseHex(
              "aced0005737200206465762e6d6179666c792e696e7465726e616c2e636f70792e537461"
                  + "6e64496e000000000000000103000078707672002f6465762e6d6179666c792e696e7465"
                  + "726e616c2e636f70792e53657269616c697a657254657374245072696365563100000000"
                  + "0000000000000078707706020003736b75740003746561770600046e6f74657371007e00"
                  + "00767200126a6176612e7574696c2e4f7074696f6e616c00000000000000000000007870"
                  + "770801000576616c75657400036e65777878");

  @Test
  void standInsKeepTheirSerialForm() {
    assertThat(serializer.toBytes(PRICE)).isEqualTo(GOLDEN);
    assertThat(serializer.fromBytes(GOLDEN)).isEqualTo(PRICE);
  }

  @Test
  void recordMayGainLoseAndReorderComponents() {
    assertThat(serializer.fromBytes(priceAs("PriceV2"))).isEqualTo(new PriceV2(0, "tea", null));
  }

  @Test
  void componentOfAnotherTypeIsRefused() {
    assertThatThrownBy(() -> serializer.fromBytes(priceAs("PriceV3")))
        .isInstanceOf(CacheException.class)
        .hasMessageContainingAll("Cache 'prices'", "PriceV3", "constructor refused");
  }

  @Test
  void standInBuildsNothingButRecords() {
    assertThatThrownBy(() -> serializer.fromBytes(priceAs("PriceV4")))
        .hasMessageContainingAll("PriceV4", "not an accessible record");
  }

  @Test
  void missingClassIsNamed() {
    assertThatThrownBy(() -> serializer.fromBytes(priceAs("PriceV5")))
        .hasMessageContainingAll("class loader cannot find", "PriceV5")
        .hasCauseInstanceOf(ClassNotFoundException.class);
  }

  @Test
  void filterNeedAllowOnlyTheRecord() {
    assertThat(filteredBy(PriceV1.class.getName() + ";!*").fromBytes(GOLDEN)).isEqualTo(PRICE);
  }

  @Test
  void filterStopsARecordBeforeItIsBuilt() {
    // Building a PriceV3 would fail in another way.
    assertThatThrownBy(() -> filteredBy("java.**;!*").fromBytes(priceAs("PriceV3")))
        .hasMessageContaining("REJECTED")
        .hasCauseInstanceOf(InvalidClassException.class);
  }

  @Test
  void depthLimitCountsStandIns() {
    byte[] bytes = serializer.toBytes(Optional.of(Optional.of(Optional.of(Optional.of("deep")))));
    assertThatThrownBy(() -> filteredBy("maxdepth=3").fromBytes(bytes))
        .hasMessageContaining("REJECTED");
  }

  @Test
  void truncatedBytesAreRefused() {
    for (int length = 0; length < GOLDEN.length; length++) {
      byte[] truncated = Arrays.copyOf(GOLDEN, length);
      assertThatThrownBy(() -> serializer.fromBytes(truncated)).isInstanceOf(CacheException.class);
    }
  }

  @Test
  void damagedBytesGiveAValueOrACacheException() {
    var random = new Random(1);
    Serializer guarded = filteredBy("maxarray=1000");
    for (int i = 0; i < 1_000; i++) {
      byte[] damaged = GOLDEN.clone();
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      try {
        assertThat(guarded.fromBytes(damaged)).isNotNull();
      } catch (CacheException e) {
        assertThat(e).hasMessageStartingWith("Cache 'prices' cannot read");
      }
    }
  }

  /** The bytes that an earlier version of the named class would have left. */
  private static byte[] priceAs(String name) {
    return new String(GOLDEN, ISO_8859_1).replace("PriceV1", name).getBytes(ISO_8859_1);
  }

  private static Serializer filteredBy(String pattern) {
    return new Serializer(
        "prices",
        SerializerTest.class.getClassLoader(),
        pattern == null ? null : ObjectInputFilter.Config.createFilter(pattern));
  }
}
