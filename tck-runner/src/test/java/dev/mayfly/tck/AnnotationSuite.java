package dev.mayfly.tck;

import org.junit.platform.suite.api.AfterSuite;
import org.junit.platform.suite.api.SelectPackages;
import org.junit.platform.suite.api.Suite;

/** The TCK's annotation tests, on the container that {@link ContainerBeanProvider} starts. */
@Suite
@SelectPackages("org.jsr107.tck.annotation")
final class AnnotationSuite {
  private AnnotationSuite() {}

  @AfterSuite
  static void everyTestRan() {
    Audit.expect(12);
  }
}
