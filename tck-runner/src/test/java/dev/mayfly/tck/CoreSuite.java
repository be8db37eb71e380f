package dev.mayfly.tck;

import org.junit.platform.suite.api.AfterSuite;
import org.junit.platform.suite.api.ExcludePackages;
import org.junit.platform.suite.api.IncludeClassNamePatterns;
import org.junit.platform.suite.api.SelectPackages;
import org.junit.platform.suite.api.Suite;

/** All of the TCK but its annotation tests. */
@Suite
@SelectPackages({"javax.cache", "org.jsr107.tck"})
@ExcludePackages("org.jsr107.tck.annotation")
@IncludeClassNamePatterns(".*Test.*")
final class CoreSuite {
  private CoreSuite() {}

  @AfterSuite
  static void everyTestRanButTheDummy() {
    Audit.expect(481, "org.jsr107.tck.CachingTest#dummyTest");
  }
}
