package io.tallystream.app.deploy;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tallystream.local.LocalServers;
import io.tallystream.local.Ports;
import io.tallystream.testkit.Api;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpTest {
  private final int port = Ports.free(5);

  @BeforeAll
  static void needsLocalServers() {
    assumeTrue(LocalServers.areAvailable(), "Redis and MySQL cannot be had on this machine");
  }

  @Test
  void ctrlCStopsEverythingAndUpComesBackWithItsData(@TempDir Path temp) throws Exception {
    Path folder = Files.createDirectory(temp.resolve("my project"));
    Path dataFile = folder.resolve(".tally/tally.properties");
    Files.writeString(folder.resolve("likes.csv"), "type,user,item,time\nlike,ada,p1,2024-05-01\n");

    try (var up = Launched.in(folder, Map.of(), "up", "--port=" + port, "--zone=Asia/Tokyo")) {
      up.awaitOutput("Tallystream is up");
      assertThat(Launched.in(folder, Map.of(), "replay", "likes.csv", "--wait").exitStatus())
          .isZero();
      var second = Launched.in(folder, Map.of(), "up", "--port=" + port);
      assertThat(second.exitStatus()).isEqualTo(1);
      assertThat(second.output()).contains("another `tally up` is using").hasLineCount(1);
      List<ProcessHandle> servers = up.process().descendants().toList();

      up.pressCtrlC();

      assertThat(up.exitStatus()).isEqualTo(130);
      assertThat(servers).isNotEmpty().noneMatch(ProcessHandle::isAlive);
      assertThat(up.output()).doesNotContain("WARN", "ERROR", "Exception", "password=");
    }

    Files.writeString(dataFile, "sink-interval=1s\n", APPEND);
    int otherPort = Ports.free(5);
    try (var up = Launched.in(folder, Map.of(), "up", "--port=" + otherPort)) {
      up.awaitOutput("Tallystream is up");

      String top = "/v1/top?by=likes&from=2024-05-01&to=2024-05-01";
      assertThat(new Api(otherPort).read(top).findValuesAsText("item")).containsExactly("p1");
      assertThat(Files.readAllLines(dataFile))
          .contains("sink-interval=1s", "kafka=127.0.0.1:" + (otherPort + 1))
          .hasSize(6);
    }
  }

  @Test
  void theDemoPrintsTheSameNumbersFromBothStoresAndLeavesNothing(@TempDir Path folder)
      throws Exception {
    var production = Map.of("TALLY_NAMESPACE", "not a name");
    try (var demo = Launched.in(folder, production, "demo", "--port=" + port)) {
      List<ProcessHandle> servers = demo.awaitOutput("Replayed").process().descendants().toList();

      assertThat(demo.exitStatus()).as(demo.output()).isZero();

      List<String> items =
          demo.output().lines().filter(Pattern.compile("[1-9]\\d* likes").asPredicate()).toList();
      assertThat(items).hasSize(6);
      assertThat(items.subList(0, 3)).isEqualTo(items.subList(3, 6));
      assertThat(servers).isNotEmpty().noneMatch(ProcessHandle::isAlive);
      assertThat(folder).isDirectoryNotContaining(Files::isDirectory);
    }
  }
}
