package dev.mayfly.benchmarks;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.DefaultInstantiatorStrategy;
import dev.mayfly.internal.binary.Admission;
import dev.mayfly.internal.binary.BinaryCodec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.fory.Fory;
import org.objenesis.strategy.StdInstantiatorStrategy;
import org.springframework.util.SerializationUtils;

/**
 * A codec on its own, for one thread. As in a cache, each keeps shared references, needs no classes
 * registered, and makes messages that stand alone.
 */
record Serialization(Function<Object, byte[]> encoder, Function<byte[], Object> decoder) {
  static final List<Contender> CONTENDERS =
      List.of(Contender.MAYFLY, Contender.JAVA_SERIALIZATION, Contender.KRYO, Contender.FORY);
  static final List<Result> RESULTS = List.of(Result.ORDER, Result.PAGE, Result.LIST);

  private static final int VALUES = 16;

  static Workload encoding(Result result) {
    return contender ->
        thread -> {
          Serialization codec = of(contender);
          Object[] values = IntStream.range(0, VALUES).mapToObj(result::of).toArray();
          return step -> codec.encoder.apply(values[step & (VALUES - 1)]);
        };
  }

  static Workload decoding(Result result) {
    return contender ->
        thread -> {
          Serialization codec = of(contender);
          byte[][] messages =
              IntStream.range(0, VALUES)
                  .mapToObj(result::of)
                  .map(codec.encoder)
                  .toArray(byte[][]::new);
          return step -> codec.decoder.apply(messages[step & (VALUES - 1)]);
        };
  }

  static Map<String, Double> percentOfJavasBytes(Contender contender, Result result) {
    double bytes = of(contender).encoder.apply(result.of(1)).length;
    double javas = of(Contender.JAVA_SERIALIZATION).encoder.apply(result.of(1)).length;
    return Map.of(Measurement.SCORE, 100 * bytes / javas);
  }

  private static Serialization of(Contender contender) {
    return switch (contender) {
      case MAYFLY -> {
        var codec = new BinaryCodec("orders", Order.class.getClassLoader(), Admission.TRUSTING);
        yield new Serialization(codec::encode, bytes -> codec.decode(bytes, 0));
      }
      case JAVA_SERIALIZATION ->
          new Serialization(SerializationUtils::serialize, Serialization::deserialize);
      case KRYO -> kryo();
      case FORY -> {
        Fory fory =
            Fory.builder()
                .withXlang(false)
                .requireClassRegistration(false)
                .withRefTracking(true)
                .build();
        yield new Serialization(fory::serialize, fory::deserialize);
      }
      default -> throw new IllegalArgumentException(contender + " is not a codec");
    };
  }

  private static Serialization kryo() {
    var kryo = new Kryo();
    kryo.setRegistrationRequired(false);
    kryo.setReferences(true);
    kryo.setInstantiatorStrategy(new DefaultInstantiatorStrategy(new StdInstantiatorStrategy()));
    var out = new Output(4_096, -1);
    return new Serialization(
        value -> {
          out.reset();
          kryo.writeClassAndObject(out, value);
          return out.toBytes();
        },
        bytes -> kryo.readClassAndObject(new Input(bytes)));
  }

  private static Object deserialize(byte[] bytes) {
    try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
