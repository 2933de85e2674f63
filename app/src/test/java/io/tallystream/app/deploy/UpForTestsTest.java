package io.tallystream.app.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.local.Ports;
import io.tallystream.testkit.Api;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfSystemProperty(named = "tally.full", matches = "true")
class UpForTestsTest {
  @Test
  void itServesTheResetIsFoundByCommandsAndLeavesNothing(@TempDir Path folder) throws Exception {
    int port = Ports.free(5);
    var api = new Api(port);
    Files.writeString(folder.resolve("likes.csv"), "type,user,item,time\nlike,ada,p1,2024-05-01\n");
    try (var up =
        Launched.in(folder, Map.of(), "up", "--test", "--port=" + port, "--admin-keys=secret")) {
      up.awaitOutput("Tallystream is up");
      assertThat(Launched.in(folder, Map.of(), "replay", "likes.csv", "--wait").exitStatus())
          .isZero();

      assertThat(api.post("/v1/test/reset", "").status()).isEqualTo(401);
      assertThat(api.read("/v1/items?item=p1").findValue("likes").asInt()).isEqualTo(1);
      assertThat(api.post("/v1/test/reset", "", "Authorization", "Bearer secret").status())
          .isEqualTo(200);
      assertThat(api.read("/v1/items?item=p1").findValue("likes").asInt()).isZero();

      up.pressCtrlC();
      assertThat(up.exitStatus()).isEqualTo(130);
      assertThat(up.output()).doesNotContain("WARN", "ERROR", "Exception", "password=");
    }
    assertThat(folder).isDirectoryNotContaining(Files::isDirectory);
  }
}
