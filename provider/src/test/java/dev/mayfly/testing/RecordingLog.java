package dev.mayfly.testing;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Filter;
import java.util.logging.Logger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Keeps what Mayfly logs during a test off the console and in a list. Keep it in a field marked
 * {@code @RegisterExtension}.
 */
public final class RecordingLog implements BeforeEachCallback, AfterEachCallback {
  private final Logger logger = Logger.getLogger("dev.mayfly");
  private final List<String> messages = new CopyOnWriteArrayList<>();
  private Filter previous;

  public List<String> messages() {
    return List.copyOf(messages);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    previous = logger.getFilter();
    logger.setFilter(
        record -> {
          messages.add(record.getMessage());
          return false;
        });
  }

  @Override
  public void afterEach(ExtensionContext context) {
    logger.setFilter(previous);
  }
}
