import org.jspecify.annotations.NullMarked;

/** A JCache provider whose expiry works like Redis's. */
@NullMarked
module dev.mayfly {
  requires transitive cache.api;
  requires static com.google.errorprone.annotations;
  requires static org.jspecify;
  requires static java.sql.rowset;
  requires java.management;
  requires jdk.unsupported;
  requires typesafe.config;

  exports dev.mayfly;
  exports dev.mayfly.internal.binary to
      dev.mayfly.redis;
  exports dev.mayfly.internal.classes to
      dev.mayfly.redis;
  exports dev.mayfly.internal.config to
      dev.mayfly.hibernate,
      dev.mayfly.redis,
      dev.mayfly.spring;
  exports dev.mayfly.internal.cache to
      dev.mayfly.cdi,
      dev.mayfly.hibernate,
      dev.mayfly.spring;
  exports dev.mayfly.internal.option to
      dev.mayfly.spring;
  exports dev.mayfly.internal.copy to
      dev.mayfly.redis;
  exports dev.mayfly.internal.time to
      dev.mayfly.redis;
  exports dev.mayfly.internal.store to
      dev.mayfly.redis,
      dev.mayfly.spring;

  uses dev.mayfly.internal.spi.ManagerFactory;
  uses dev.mayfly.internal.store.RemoteStoreProvider;

  provides dev.mayfly.internal.spi.ManagerFactory with
      dev.mayfly.internal.cache.EngineManagerFactory;
  provides javax.cache.spi.CachingProvider with
      dev.mayfly.MayflyCachingProvider;
}
