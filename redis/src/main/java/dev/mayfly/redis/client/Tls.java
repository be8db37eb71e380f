package dev.mayfly.redis.client;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.ssl.SslHandler;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Map;
import javax.cache.CacheException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Secures a connection with an {@link SSLContext}, and has it check the host name. Lettuce's own
 * TLS options take no context, not even the JVM's default.
 */
final class Tls extends ChannelOutboundHandlerAdapter {
  private final SSLContext context;

  Tls(SSLContext context) {
    this.context = context;
  }

  @Override
  public void connect(
      ChannelHandlerContext channel,
      SocketAddress remote,
      SocketAddress local,
      ChannelPromise done) {
    var server = (InetSocketAddress) remote;
    SSLEngine engine = context.createSSLEngine(server.getHostString(), server.getPort());
    engine.setUseClientMode(true);
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    engine.setSSLParameters(parameters);
    var handler = new SslHandler(engine);
    // The connection has a time-out of its own.
    handler.setHandshakeTimeoutMillis(0);
    channel.pipeline().addBefore(channel.name(), null, handler);
    var unused = channel.connect(remote, local, done);
  }

  /** Closes below the TLS handler, whose farewell would wait for a stalled server. */
  @Override
  public void close(ChannelHandlerContext channel, ChannelPromise done) {
    var unused = channel.pipeline().firstContext().close(done);
  }

  /** Reads the URI's key stores. Without any, the JVM's own settings apply. */
  static SSLContext contextOf(Map<String, String> options) {
    try {
      KeyStore trusted = load("trust-store", options);
      KeyStore identity = load("key-store", options);
      if (trusted == null && identity == null) {
        return SSLContext.getDefault();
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
      return context;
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
