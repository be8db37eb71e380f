package dev.mayfly.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A key and a certificate for the loopback address, as a key store and as one PEM file. */
public record SelfSigned(Path store, Path pem) {
  public static SelfSigned in(Path folder, String password) throws Exception {
    return in(folder, password, "ip:" + RedisServer.HOST);
  }

  /** Makes them for another subject, such as {@code dns:localhost}. */
  public static SelfSigned in(Path folder, String password, String subject) throws Exception {
    Path store = folder.resolve("keys.p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair -alias a -keyalg EC -dname CN=test".split(" ")));
    command.addAll(List.of("-ext", "san=" + subject, "-storepass", password));
    command.addAll(List.of("-keystore", store.toString()));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(store.toFile(), password.toCharArray());
    String pem =
        block("CERTIFICATE", keys.getCertificate("a").getEncoded())
            + block("PRIVATE KEY", keys.getKey("a", password.toCharArray()).getEncoded());
    return new SelfSigned(store, Files.writeString(folder.resolve("keys.pem"), pem));
  }

  /** Starts a server that speaks only TLS, and wants this certificate from its clients too. */
  public RedisServer startServer() {
    return startServer("");
  }

  /** Like {@link #startServer()}, with further lines for its configuration file. */
  public RedisServer startServer(String configuration) {
    String files = "tls-cert-file %1$s\ntls-key-file %1$s\ntls-ca-cert-file %1$s\n".formatted(pem);
    return RedisServer.startWithFile(
        files + configuration, "--port", "0", "--tls-port", RedisServer.PORT);
  }

  private static String block(String kind, byte[] bytes) {
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
        .formatted(kind, Base64.getMimeEncoder().encodeToString(bytes));
  }
}
