<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.mayfly</groupId>
    <artifactId>mayfly-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>mayfly-examples</artifactId>
  <name>Mayfly examples</name>
  <description>Small runnable programs, and the tests that keep the docs true to the code.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <example>Demo</example>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.mayfly</groupId>
      <artifactId>mayfly-jcache</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <!-- mvn -q -pl examples/basics -am -Pdemo compile [-Dexample=RateLimiter] -->
    <profile>
      <id>demo</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>compile</phase>
                <goals>
                  <goal>java</goal>
                </goals>
                <configuration>
                  <mainClass>dev.mayfly.examples.${example}</mainClass>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
