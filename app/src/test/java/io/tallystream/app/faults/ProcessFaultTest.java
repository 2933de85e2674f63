package io.tallystream.app.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static redis.clients.jedis.params.SetParams.setParams;

import io.tallystream.app.settings.Settings;
import io.tallystream.local.LocalRedis;
import io.tallystream.local.LocalServers;
import io.tallystream.local.Ports;
import io.tallystream.query.internal.ShardKeys;
import io.tallystream.testkit.Api;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

/** Tallystream's own processes die or stall, in ways that the {@link Nemesis} does not reach. */
class ProcessFaultTest {
  @RegisterExtension final Scenario scenario = new Scenario();

  @Test
  @WholeSuite
  void allOfUpKilled() throws Throwable {
    int port = Ports.free(1 + LocalServers.PORTS);
    Instance up =
        scenario.launch(
            "up",
            List.of(
                "up",
                "--port=" + port,
                "--namespace=" + scenario.namespace,
                "--shards=" + Scenario.LAYOUT.shards(),
                "--zone=" + Scenario.LAYOUT.zone()),
            Map.of());
    var api = new Api(port);
    Path settings = up.data().file(Settings.DATA_FILE);
    scenario.until(
        "up is ready", () -> Files.exists(settings) && api.get("/health").status() == 200);
    var written = new Properties();
    try (var file = Files.newBufferedReader(settings)) {
      written.load(file);
    }
    List.of("kafka", "mysql").forEach(name -> scenario.set(name, written.getProperty(name)));
    scenario.begin(api);

    up.kill();
    up.start();

    scenario.time("all of up killed and started", scenario::awaitFlow);
    scenario.compare();
  }

  /**
   * Once a successor has written, the checkpoint refuses a stale writer too. Here the successor,
   * played by the test, has the lock and has not yet written, so only the lock can refuse it.
   */
  @Test
  void writeOfAnInstanceFrozenPastItsLeaseIsRefused() throws Throwable {
    LocalRedis server = scenario.ownRedis();
    Jedis redis = scenario.connect(server);
    Proxy proxy = scenario.closeLater(new Proxy(server.port()));
    scenario.set("redis", proxy.inPlaceOf(server.uri()));
    Instance sleeper = scenario.run("sleeper", "processors,sink");
    scenario.set("redis", server.uri().toString());
    scenario.begin();
    ShardKeys shard = scenario.shards().get(0);

    // A large transaction goes in parts, and a frozen instance would never send its last.
    try (Proxy.Trap write = proxy.catchRequest(shard.item(""), "\nEXEC\r")) {
      sleeper.freeze();
      scenario.until(
          "the lease runs out",
          () -> redis.set(shard.lock(), "successor", setParams().nx()) != null);
      String stamp = redis.hget(shard.checkpoint(), "stamp");
      String replies = write.deliver("*"); // The reply to EXEC is the only array.
      assertThat(redis.hget(shard.checkpoint(), "stamp")).as("the stale write").isEqualTo(stamp);
      assertThat(replies).as("an aborted transaction").endsWith("*-1\r\n");
    }
    redis.del(shard.lock());
    sleeper.thaw();

    scenario.time("frozen instance resumed", scenario::awaitFlow);
    scenario.compare();
  }
}
