package dev.mayfly.internal.copy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Java serialization through a cache manager's class loader. */
public final class Serializer {
  private final String cacheName;
  private final ClassLoader loader;
  private final @Nullable ObjectInputFilter filter;

  public Serializer(String cacheName, ClassLoader loader, @Nullable ObjectInputFilter filter) {
    this.cacheName = cacheName;
    this.loader = loader;
    this.filter = filter;
  }

  public byte[] toBytes(Object value) {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    } catch (IOException | StackOverflowError e) {
      throw new CacheException(
          "Cache '%s' stores by value, but a %s cannot be copied. Make it Serializable."
              .formatted(cacheName, value.getClass().getTypeName()),
          e);
    }
    return bytes.toByteArray();
  }

  public Object fromBytes(byte[] bytes) {
    try (var in = new Input(new ByteArrayInputStream(bytes))) {
      if (filter != null) {
        in.setObjectInputFilter(filter);
      }
      return in.readObject();
    } catch (IOException | ClassNotFoundException | StackOverflowError e) {
      throw new CacheException("Cache '%s' cannot read a stored value.".formatted(cacheName), e);
    }
  }

  private final class Input extends ObjectInputStream {
    Input(InputStream in) throws IOException {
      super(in);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description)
        throws IOException, ClassNotFoundException {
      try {
        return Class.forName(description.getName(), false, loader);
      } catch (ClassNotFoundException e) {
        return super.resolveClass(description);
      }
    }
  }
}
