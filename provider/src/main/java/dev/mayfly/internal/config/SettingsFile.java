package dev.mayfly.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger.Level;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.cache.CacheException;

/**
 * A file of settings on this machine. Every file, included ones too, is found and read here, so
 * this is the one place that keeps configuration off the network.
 *
 * @param name what messages call it
 */
record SettingsFile(String name, URL url) {
  private static final Set<String> SCHEMES = Set.of("file", "jar", "classpath");

  /** A host makes the JDK reach for FTP, and two leading slashes make Windows reach for a share. */
  private static final Pattern LOCAL =
      Pattern.compile("(?is)(jar:)?(file|nested):(//(localhost)?(?=/))?(?![/\\\\]{2}).*");

  /** Returns the file that a manager's URI stands for, or empty if the URI is only a name. */
  static Optional<SettingsFile> ofManager(URI uri, ClassLoader loader) {
    String scheme = uri.getScheme();
    boolean looksLikeFile = hasKnownExtension(path(uri));
    if (scheme == null) {
      return looksLikeFile ? Optional.of(fileOrResource(uri, loader)) : Optional.empty();
    }
    if (SCHEMES.contains(scheme.toLowerCase(Locale.ROOT))) {
      return Optional.of(at(uri, loader));
    }
    if (looksLikeFile) {
      System.getLogger("dev.mayfly")
          .log(
              Level.WARNING,
              "A manager's URI ends like a file of settings, but its scheme '"
                  + scheme
                  + "' only names a manager. Mayfly reads file:, jar: and classpath: URIs.");
    }
    return Optional.empty();
  }

  /** Returns the file at a URI that has a scheme. */
  static SettingsFile at(URI uri, ClassLoader loader) {
    String name = uri.toString();
    if ("classpath".equalsIgnoreCase(uri.getScheme())) {
      return requiredResource(uri.getSchemeSpecificPart(), loader);
    }
    requireLocal(name, uri.getScheme() + ":" + uri.getSchemeSpecificPart());
    if ("file".equalsIgnoreCase(uri.getScheme())) {
      return file(name, path(uri));
    }
    try {
      return new SettingsFile(name, uri.toURL());
    } catch (MalformedURLException e) {
      throw unreadable(name, e.getMessage() + ".");
    }
  }

  static SettingsFile file(String name, String path) {
    requireLocal(name, "file:" + path.replace('/', '\\'));
    try {
      Path file = localPath(path).toAbsolutePath();
      if (!Files.exists(file) || Files.isDirectory(file)) {
        throw unreadable(name, "there is no file " + file + ".");
      }
      return new SettingsFile(name, file.toUri().toURL());
    } catch (InvalidPathException | MalformedURLException e) {
      throw unreadable(name, e.getMessage() + ".");
    }
  }

  static Optional<SettingsFile> resource(String path, ClassLoader loader) {
    if (path.startsWith("/")) {
      return resource(path.substring(1), loader);
    }
    return Optional.ofNullable(loader.getResource(path))
        .map(url -> new SettingsFile("classpath:" + path, url));
  }

  static SettingsFile requiredResource(String path, ClassLoader loader) {
    return resource(path, loader)
        .orElseThrow(
            () -> unreadable("classpath:" + path, "it is not on the manager's class path."));
  }

  private static SettingsFile fileOrResource(URI uri, ClassLoader loader) {
    String name = uri.toString();
    requireLocal(name, "file:" + uri.getSchemeSpecificPart());
    File file = new File(path(uri));
    if (file.isFile()) {
      return file(name, path(uri));
    }
    return resource(path(uri), loader)
        .orElseThrow(
            () ->
                unreadable(
                    name,
                    "there is no file "
                        + file.getAbsolutePath()
                        + ", and it is not on the manager's class path."));
  }

  /** Returns the file at a path relative to this one. */
  SettingsFile sibling(String path) {
    requireLocal(path, "file:" + path.replace('/', '\\'));
    try {
      // The "./" keeps what follows from being read as a scheme.
      URL sibling = new URL(url, path.startsWith("/") ? path : "./" + path);
      return new SettingsFile(sibling.toString(), sibling);
    } catch (MalformedURLException e) {
      throw unreadable(path, e.getMessage() + ".");
    }
  }

  static boolean hasKnownExtension(String path) {
    String name = path.toLowerCase(Locale.ROOT);
    return name.endsWith(".conf") || name.endsWith(".properties") || name.endsWith(".json");
  }

  boolean hasExtension(String extension) {
    return url.getPath().toLowerCase(Locale.ROOT).endsWith(extension);
  }

  /** Returns the text, without a byte-order mark and with every line ended by a line feed. */
  String read() {
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes())).toString();
      return text.replaceFirst("^\uFEFF", "").lines().collect(Collectors.joining("\n"));
    } catch (CharacterCodingException e) {
      throw unreadable(name, "it is not UTF-8 text. Save it as UTF-8.");
    }
  }

  byte[] bytes() {
    try (InputStream in = open()) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw unreadable(name, e + ".");
    }
  }

  private InputStream open() throws IOException {
    URLConnection connection = url.openConnection();
    // A cached jar stays open for good, and hides a newer one from the next manager.
    connection.setUseCaches(false);
    return connection.getInputStream();
  }

  static String path(URI uri) {
    return uri.getPath() == null ? uri.getSchemeSpecificPart() : uri.getPath();
  }

  /** {@code File} takes the {@code /C:/} that a Windows URI's path starts with; Path does not. */
  private static Path localPath(String path) {
    return new File(path).toPath();
  }

  private static void requireLocal(String name, String location) {
    if (!LOCAL.matcher(location).matches()) {
      throw unreadable(
          name.replaceFirst("//.*@", "//"),
          "it is not on this machine, and Mayfly never fetches settings from the network."
              + " A local file is file:/absolute/path or file:relative/path.");
    }
  }

  private static CacheException unreadable(String name, String reason) {
    return new CacheException("Cannot read the settings in " + name + ": " + reason);
  }
}
