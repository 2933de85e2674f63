<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tallystream</groupId>
    <artifactId>tallystream</artifactId>
    <version>1.2.0</version>
  </parent>

  <artifactId>tallystream-sink</artifactId>
  <description>The MySQL projection, its migrations, and feeds that fall back on it.</description>

  <dependencies>
    <dependency>
      <groupId>io.tallystream</groupId>
      <artifactId>tallystream-projection</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tallystream</groupId>
      <artifactId>tallystream-query</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jdbi</groupId>
      <artifactId>jdbi3-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.mysql</groupId>
      <artifactId>mysql-connector-j</artifactId>
    </dependency>
    <dependency>
      <groupId>org.flywaydb</groupId>
      <artifactId>flyway-mysql</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tallystream</groupId>
      <artifactId>tallystream-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- Jdbi's classes carry these annotations, and lint warns if it cannot find them. -->
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_annotations</artifactId>
      <version>2.42.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <configuration>
          <rules>
            <bannedDependencies>
              <includes>
                <include>io.tallystream:tallystream-core</include>
                <include>io.tallystream:tallystream-facts</include>
                <include>io.tallystream:tallystream-ingest</include>
                <include>io.tallystream:tallystream-topics</include>
                <include>io.tallystream:tallystream-projection</include>
                <include>io.tallystream:tallystream-query</include>
              </includes>
            </bannedDependencies>
          </rules>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
