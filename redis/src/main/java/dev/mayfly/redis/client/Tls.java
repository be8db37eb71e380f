package dev.mayfly.redis.client;

import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Map;
import javax.cache.CacheException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Turns the URI's key stores into sockets. Without any, the JVM's own settings apply. */
final class Tls {
  private Tls() {}

  static SSLSocketFactory socketFactory(Map<String, String> options) {
    try {
      KeyStore trusted = load("trust-store", options);
      KeyStore identity = load("key-store", options);
      if (trusted == null && identity == null) {
        return SSLContext.getDefault().getSocketFactory();
      }
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(trusted);
      KeyManager[] keyManagers = null;
      if (identity != null) {
        var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(identity, password("key-store", options));
        keyManagers = keys.getKeyManagers();
      }
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keyManagers, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new CacheException(
          "The trust-store or key-store of mayfly.redis.uri cannot be read (%s). Name a PKCS12 or JKS file, and its password."
              .formatted(e.getMessage()),
          e);
    }
  }

  private static @Nullable KeyStore load(String store, Map<String, String> options)
      throws IOException, GeneralSecurityException {
    String file = options.get(store);
    return file == null ? null : KeyStore.getInstance(new File(file), password(store, options));
  }

  private static char @Nullable [] password(String store, Map<String, String> options) {
    String password = options.get(store + "-password");
    return password == null ? null : password.toCharArray();
  }
}
