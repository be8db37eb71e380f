package dev.mayfly.internal.cache;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.lang.management.ManagementFactory;
import java.net.URI;
import javax.cache.CacheException;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.management.CacheMXBean;
import javax.cache.management.CacheStatisticsMXBean;
import javax.management.InstanceAlreadyExistsException;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.jspecify.annotations.Nullable;

/** One cache's two MBeans, each registered while it is enabled. */
final class Management {
  private final URI managerUri;
  private final String cacheName;
  private final CompleteConfiguration<?, ?> configuration;
  private final Statistics statistics;

  @GuardedBy("this")
  private @Nullable ObjectName configurationName;

  @GuardedBy("this")
  private @Nullable ObjectName statisticsName;

  @GuardedBy("this")
  private boolean closed;

  Management(
      URI managerUri,
      String cacheName,
      CompleteConfiguration<?, ?> configuration,
      Statistics statistics) {
    this.managerUri = managerUri;
    this.cacheName = cacheName;
    this.configuration = configuration;
    this.statistics = statistics;
  }

  synchronized boolean isManagementEnabled() {
    return configurationName != null;
  }

  synchronized boolean isStatisticsEnabled() {
    return statisticsName != null;
  }

  synchronized void enableManagement(boolean enabled) {
    if (!enabled) {
      unregister(configurationName);
      configurationName = null;
    } else if (configurationName == null && !closed) {
      configurationName = register("CacheConfiguration", new View(), CacheMXBean.class);
    }
  }

  synchronized void enableStatistics(boolean enabled) {
    if (!enabled) {
      unregister(statisticsName);
      statisticsName = null;
    } else if (statisticsName == null && !closed) {
      statisticsName = register("CacheStatistics", statistics, CacheStatisticsMXBean.class);
    }
    statistics.setEnabled(enabled);
  }

  synchronized void close() {
    closed = true;
    enableManagement(false);
    enableStatistics(false);
  }

  /**
   * Registers under JCache's name if that is free. It may not be: it turns several characters into
   * dots, and does not say which class loader the manager belongs to.
   */
  private <T> ObjectName register(String type, T bean, Class<T> beanType) {
    String prefix = "javax.cache:type=" + type + ",CacheManager=" + standard(managerUri.toString());
    for (int attempt = 1; ; attempt++) {
      String cache =
          attempt == 1 ? standard(cacheName) : ObjectName.quote(cacheName) + ",instance=" + attempt;
      try {
        ObjectName name = new ObjectName(prefix + ",Cache=" + cache);
        ManagementFactory.getPlatformMBeanServer()
            .registerMBean(new StandardMBean(bean, beanType, /* isMXBean= */ true), name);
        return name;
      } catch (InstanceAlreadyExistsException e) {
        // Try the next name.
      } catch (JMException e) {
        throw new CacheException(
            "Cache '%s' could not register its %s MBean.".formatted(cacheName, type), e);
      }
    }
  }

  private static String standard(String text) {
    boolean needsQuotes = text.chars().anyMatch(c -> c == '*' || c == '?' || c == '"');
    return needsQuotes ? ObjectName.quote(text) : text.replaceAll("[,:=\n]", ".");
  }

  private void unregister(@Nullable ObjectName name) {
    try {
      if (name != null) {
        ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
      }
    } catch (InstanceNotFoundException e) {
      // Someone else has done it.
    } catch (JMException e) {
      throw new CacheException("Cache '%s' could not unregister an MBean.".formatted(cacheName), e);
    }
  }

  private final class View implements CacheMXBean {
    @Override
    public String getKeyType() {
      return configuration.getKeyType().getName();
    }

    @Override
    public String getValueType() {
      return configuration.getValueType().getName();
    }

    @Override
    public boolean isReadThrough() {
      return configuration.isReadThrough();
    }

    @Override
    public boolean isWriteThrough() {
      return configuration.isWriteThrough();
    }

    @Override
    public boolean isStoreByValue() {
      return configuration.isStoreByValue();
    }

    @Override
    public boolean isStatisticsEnabled() {
      return Management.this.isStatisticsEnabled();
    }

    @Override
    public boolean isManagementEnabled() {
      return Management.this.isManagementEnabled();
    }
  }
}
