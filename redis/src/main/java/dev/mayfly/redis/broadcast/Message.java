package dev.mayfly.redis.broadcast;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the log. Its text is in modified UTF-8, which keeps any Java string whole.
 *
 * @param invalidations each with the bytes of its key, which are empty if there are none
 */
record Message(String cacheName, Map<Invalidation, byte[]> invalidations) {
  static final byte[] NO_BYTES = {};

  /** Says that any entry of any cache may be outdated. */
  private static final byte[] EVERYTHING = {};

  /** The most characters that always fit {@link DataOutputStream#writeUTF}. */
  static final int LONGEST_TEXT = 0xFFFF / 3;

  byte[] toBytes() {
    var bytes = new ByteArrayOutputStream();
    try (var out = new DataOutputStream(bytes)) {
      out.writeUTF(cacheName);
      for (var entry : invalidations.entrySet()) {
        out.writeByte(entry.getKey().kind().letter);
        out.writeUTF(entry.getKey().text());
        out.writeInt(entry.getValue().length);
        out.write(entry.getValue());
      }
    } catch (IOException nameTooLong) {
      return EVERYTHING;
    }
    return bytes.toByteArray();
  }

  /** Returns null if the bytes stand for everything, as all do that cannot be read. */
  static @Nullable Message parse(byte[] bytes) {
    try (var in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      var message = new Message(in.readUTF(), new HashMap<>());
      for (int letter; (letter = in.read()) >= 0; ) {
        var invalidation = new Invalidation(Invalidation.Kind.of(letter), in.readUTF());
        message.invalidations.put(invalidation, in.readNBytes(in.readInt()));
      }
      return message;
    } catch (IOException | IllegalArgumentException e) {
      return null;
    }
  }
}
