import org.jspecify.annotations.NullMarked;

/** The JCache annotations on Jakarta CDI. */
@NullMarked
module dev.mayfly.cdi {
  requires transitive dev.mayfly;
  requires transitive jakarta.cdi;
  requires jakarta.annotation;
  requires jakarta.interceptor;
  requires static org.jspecify;

  exports dev.mayfly.cdi;

  // The container creates the interceptor, and a cache that stores by value copies the keys.
  opens dev.mayfly.cdi;

  provides jakarta.enterprise.inject.spi.Extension with
      dev.mayfly.cdi.MayflyExtension;
}
