package dev.mayfly.internal.store;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes threads that neither keep the JVM alive nor inherit anything from whoever starts them. */
public final class Daemons implements ThreadFactory {
  private static final AtomicInteger SERIAL = new AtomicInteger();

  private final String role;
  private final ClassLoader classLoader;

  public Daemons(String role, ClassLoader classLoader) {
    this.role = role;
    this.classLoader = classLoader;
  }

  @Override
  public Thread newThread(Runnable task) {
    String name = "mayfly-" + role + "-" + SERIAL.incrementAndGet();
    Thread thread = new Thread(null, task, name, 0, /* inheritThreadLocals= */ false);
    thread.setDaemon(true);
    thread.setContextClassLoader(classLoader);
    return thread;
  }
}
