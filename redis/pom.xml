<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tallystream</groupId>
    <artifactId>tallystream</artifactId>
    <version>1.2.0</version>
  </parent>

  <artifactId>tallystream-redis</artifactId>
  <description>The Redis projection and the queue feeder.</description>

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
      <groupId>io.tallystream</groupId>
      <artifactId>tallystream-testkit</artifactId>
      <scope>test</scope>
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
