package dev.mayfly.redis.format;

import java.io.IOException;
import java.util.function.Consumer;

/**
 * What {@link JsonEncoding} needs of Jackson, whose versions 2 and 3 share no types but their
 * annotations.
 *
 * <p>Both map an object's fields, and honour its annotations. Where nothing declares a type, as in
 * a {@code List<Object>}, the JSON names the class, which must pass the allow-list.
 */
interface JsonMapping {
  String CLASS_PROPERTY = "@class";

  /** Tells {@code seen} of each thing that it writes as a JSON object. */
  byte[] write(Object value, Consumer<Object> seen) throws IOException;

  Object read(byte[] json, int start, Class<?> type) throws IOException;
}
