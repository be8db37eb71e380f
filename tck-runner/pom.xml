<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.mayfly</groupId>
    <artifactId>mayfly-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>mayfly-tck-runner</artifactId>
  <name>Mayfly TCK runner</name>
  <description>Runs the JSR-107 Technology Compatibility Kit against Mayfly.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <tck.version>1.1.1</tck.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.mayfly</groupId>
      <artifactId>mayfly-jcache</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>javax.cache</groupId>
      <artifactId>cache-tests</artifactId>
      <version>${tck.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>javax.cache</groupId>
      <artifactId>cache-tests</artifactId>
      <version>${tck.version}</version>
      <classifier>tests</classifier>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.hamcrest</groupId>
      <artifactId>hamcrest-library</artifactId>
      <version>1.3</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.vintage</groupId>
      <artifactId>junit-vintage-engine</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-suite</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>

    <!-- The containers that run the annotation tests. -->
    <dependency>
      <groupId>dev.mayfly</groupId>
      <artifactId>mayfly-cdi</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jboss.weld.se</groupId>
      <artifactId>weld-se-core</artifactId>
      <version>6.0.4.Final</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-context-support</artifactId>
      <version>7.1.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Lets -Dtest=CacheExpiryTest run one class of the TCK. -->
          <dependenciesToScan>
            <dependency>javax.cache:cache-tests</dependency>
          </dependenciesToScan>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
          <systemPropertyVariables>
            <org.jsr107.tck.support.server.address>127.0.0.1</org.jsr107.tck.support.server.address>
            <!-- What the TCK unwraps to. -->
            <javax.cache.CacheManager>dev.mayfly.internal.cache.Manager</javax.cache.CacheManager>
            <javax.cache.Cache>dev.mayfly.MayflyCache</javax.cache.Cache>
            <javax.cache.Cache.Entry>dev.mayfly.MayflyEntry</javax.cache.Cache.Entry>
          </systemPropertyVariables>
        </configuration>
        <!-- Each execution is one suite in a JVM of its own, and adds to the properties above. -->
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <includes>
                <include>CoreSuite</include>
              </includes>
              <reportNameSuffix>heap</reportNameSuffix>
            </configuration>
          </execution>
          <execution>
            <id>annotations-on-spring</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <test>AnnotationSuite</test>
              <reportNameSuffix>spring</reportNameSuffix>
              <systemPropertyVariables>
                <tck.container>SPRING</tck.container>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>annotations-on-cdi</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <test>AnnotationSuite</test>
              <reportNameSuffix>cdi</reportNameSuffix>
              <systemPropertyVariables>
                <tck.container>CDI</tck.container>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
