package dev.mayfly.internal.copy;

import dev.mayfly.internal.classes.ClassDescription;
import dev.mayfly.internal.classes.Metadata;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.InvalidObjectException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputFilter.FilterInfo;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Java serialization through a cache manager's class loader, extended to records that are not
 * Serializable, optionals and collection views. Thread-safe.
 */
public final class Serializer implements Metadata {
  private final ClassLoader loader;
  private final @Nullable ObjectInputFilter filter;
  private final Failures failures;

  /** The JVM gives a loader one class for a name, but asking it is a fifth of a small read. */
  private final Map<String, Class<?>> classes = new ConcurrentHashMap<>();

  /**
   * Creates a serializer for one cache.
   *
   * @param filter applies to reading, in addition to the JVM's own filter. It is asked about each
   *     record's class, but need not know the optionals or the class that carries them.
   */
  public Serializer(String cacheName, ClassLoader loader, @Nullable ObjectInputFilter filter) {
    this.loader = loader;
    this.filter = filter;
    failures = new Failures(cacheName);
  }

  /**
   * Returns the serial form of {@code value}.
   *
   * @throws CacheException with the path to the field that cannot be serialized
   */
  public byte[] toBytes(Object value) {
    try {
      var bytes = new ByteArrayOutputStream(256);
      var out = new Output(bytes);
      out.writeObject(value);
      out.flush();
      if (out.mayHaveCycle) {
        new CycleCheck().writeObject(value);
      }
      return bytes.toByteArray();
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw failures.cannotCopy(value, e);
    }
  }

  /**
   * Returns a new object for what {@link #toBytes} wrote.
   *
   * @throws CacheException whose cause is the stream's exception, if the bytes are damaged, fail
   *     the filter, or do not fit the classes at hand
   */
  public Object fromBytes(byte[] bytes) {
    try {
      return read(bytes);
    } catch (IOException | ClassNotFoundException | RuntimeException | StackOverflowError e) {
      throw failures.cannotRead(e);
    }
  }

  /** Like {@link #fromBytes}, but a failure has the path to the field in {@code original}. */
  Object readBack(byte[] bytes, Object original) {
    try {
      return read(bytes);
    } catch (IOException | ClassNotFoundException | RuntimeException | StackOverflowError e) {
      throw failures.cannotCopy(original, e);
    }
  }

  private Object read(byte[] bytes) throws IOException, ClassNotFoundException {
    Object value = new Input(bytes).readObject();
    if (value == null) {
      throw new InvalidObjectException("the value reads as null");
    }
    return value;
  }

  private static final class Output extends ObjectOutputStream {
    boolean mayHaveCycle;

    Output(OutputStream out) throws IOException {
      super(out);
      enableReplaceObject(true);
    }

    @Override
    protected @Nullable Object replaceObject(Object object) throws IOException {
      Object replacement = StandIn.replace(object);
      if (replacement instanceof StandIn standIn) {
        for (Object part : standIn.parts()) {
          mayHaveCycle |= part != null && !ClassDescription.of(part.getClass()).isImmutable();
        }
      }
      return replacement;
    }
  }

  /**
   * Refuses a record that its own components refer to, since they would be left holding its
   * stand-in. A stream hides references to an object once it has been replaced, so this one walks
   * the components before that, and discards what it writes.
   */
  private static final class CycleCheck extends ObjectOutputStream {
    private final Set<Object> entered = Collections.newSetFromMap(new IdentityHashMap<>());

    CycleCheck() throws IOException {
      super(OutputStream.nullOutputStream());
      enableReplaceObject(true);
    }

    @Override
    protected @Nullable Object replaceObject(Object object) throws IOException {
      Object replacement = StandIn.replace(object);
      if (!(replacement instanceof StandIn standIn)) {
        return replacement;
      } else if (!entered.add(object)) {
        throw new InvalidClassException(
            object.getClass().getName(), "it is built from parts that refer back to it");
      }
      for (Object part : standIn.parts()) {
        writeObject(part);
      }
      return null;
    }
  }

  private final class Input extends ObjectInputStream {
    Input(byte[] bytes) throws IOException {
      super(new ByteArrayInputStream(bytes));
      enableResolveObject(true);
      ObjectInputFilter given = filter;
      if (given != null) {
        setObjectInputFilter(
            ObjectInputFilter.merge(
                info -> given.checkInput(hideStandIns(info)), getObjectInputFilter()));
      }
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description)
        throws IOException, ClassNotFoundException {
      if (description.getName().equals(StandIn.class.getName())) {
        return StandIn.class; // The manager's loader may lack Mayfly, or have its own.
      }
      try {
        Class<?> type = classes.get(description.getName());
        if (type == null) {
          type = Class.forName(description.getName(), false, loader);
          classes.put(description.getName(), type);
        }
        return type;
      } catch (ClassNotFoundException e) {
        return super.resolveClass(description); // Finds primitive types.
      }
    }

    @Override
    @SuppressWarnings("deprecation") // The stream needs the class, and makes the instance itself.
    protected Class<?> resolveProxyClass(String[] names) throws ClassNotFoundException {
      var interfaces = new Class<?>[names.length];
      ClassLoader definer = loader;
      for (int i = 0; i < names.length; i++) {
        interfaces[i] = Class.forName(names[i], false, loader);
        if (!Modifier.isPublic(interfaces[i].getModifiers())) {
          definer = interfaces[i].getClassLoader();
        }
      }
      return Proxy.getProxyClass(definer, interfaces);
    }

    @Override
    protected Object resolveObject(Object object) throws IOException {
      return object instanceof StandIn standIn ? standIn.resolve() : object;
    }
  }

  /** Leaves a filter the sizes to check, without a class that is this serializer's own business. */
  private static FilterInfo hideStandIns(FilterInfo info) {
    Class<?> type = info.serialClass();
    return type != null && (type == StandIn.class || StandIn.OPTIONALS.contains(type))
        ? new Sizes(null, info.arrayLength(), info.depth(), info.references(), info.streamBytes())
        : info;
  }

  private record Sizes(
      @Nullable Class<?> serialClass,
      long arrayLength,
      long depth,
      long references,
      long streamBytes)
      implements FilterInfo {}
}
