<?xml version="1.0" encoding="UTF-8"?>
<settings>
  <!-- Plugins come from the user's repository where it has them, which saves downloading them. -->
  <profiles>
    <profile>
      <id>reuse-downloads</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <pluginRepositories>
        <pluginRepository>
          <id>downloaded</id>
          <url>@localRepositoryUrl@</url>
          <releases>
            <checksumPolicy>ignore</checksumPolicy>
          </releases>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
</settings>
