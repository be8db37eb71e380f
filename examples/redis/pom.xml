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

  <artifactId>mayfly-example-redis</artifactId>
  <name>Mayfly example: Redis</name>
  <description>Two processes that share one rate limit, and heap caches that broadcast.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <mayfly.redis-server>redis-server</mayfly.redis-server>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.mayfly</groupId>
      <artifactId>mayfly-redis</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.mayfly</groupId>
      <artifactId>mayfly-jcache</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- From the root: mvn -q -pl examples/redis -am -Pdemo compile -->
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
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <arguments>
                    <argument>-Dmayfly.redis-server=${mayfly.redis-server}</argument>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>dev.mayfly.examples.redis.SharedRateLimit</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
