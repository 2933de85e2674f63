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
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

/** Tallystream's own processes die, stall, come and go. */
class ProcessFaultTest {
  @RegisterExtension final Scenario scenario = new Scenario();

  @Test
  void processorsKilled() throws Throwable {
    Jedis redis = scenario.connect(scenario.ownRedis());
    Instance victim = scenario.run("victim", "processors");
    Instance survivor = scenario.run("survivor", "processors,sink");
    scenario.begin();
    awaitSharing(redis, victim, survivor);

    victim.kill();

    scenario.time("processors killed", scenario::awaitFlow);
    scenario.compare();
  }

  @Test
  @WholeSuite
  void sinkKilled() throws Throwable {
    scenario.run("processors", "processors");
    Instance sink = scenario.run("sink", "sink");
    scenario.begin();
    scenario.awaitInRedis(scenario.probe()); // By now the sink has gathered part of a batch.

    sink.kill();
    sink.start();

    scenario.time("sink killed and started", scenario::awaitFlow);
    scenario.compare();
  }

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
                "--zone=" + Scenario.LAYOUT.zone()));
    var api = new Api(port);
    scenario.until("up is ready", () -> api.get("/health").status() == 200);
    var written = new Properties();
    try (var file = Files.newBufferedReader(up.data().file(Settings.DATA_FILE))) {
      written.load(file);
    }
    List.of("kafka", "mysql").forEach(name -> scenario.set(name, written.getProperty(name)));
    scenario.begin(api);

    up.kill();
    up.start();

    scenario.time("all of up killed and started", scenario::awaitFlow);
    scenario.compare();
  }

  @Test
  @WholeSuite
  void instanceFrozenUntilAnotherHasTakenOver() throws Throwable {
    Jedis redis = scenario.connect(scenario.ownRedis());
    Instance sleeper = scenario.run("sleeper", "processors,sink");
    Instance other = scenario.run("other", "processors,sink");
    scenario.begin();
    awaitSharing(redis, sleeper, other);

    sleeper.freeze();
    scenario.time("instance frozen", scenario::awaitFlow);
    sleeper.thaw();

    awaitSharing(redis, sleeper, other);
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
    Proxy proxy = scenario.closeLater(new Proxy(server));
    scenario.set("redis", proxy.uri());
    Instance sleeper = scenario.run("sleeper", "processors,sink");
    scenario.set("redis", server.uri().toString());
    scenario.begin();
    ShardKeys shard = scenario.shards().get(0);

    try (Proxy.Trap write = proxy.catchRequest(shard.item(""))) {
      sleeper.freeze();
      scenario.until(
          "the lease runs out",
          () -> redis.set(shard.lock(), "successor", setParams().nx()) != null);
      String stamp = redis.hget(shard.checkpoint(), "stamp");
      String reply = write.deliver();
      assertThat(redis.hget(shard.checkpoint(), "stamp")).as("the stale write").isEqualTo(stamp);
      assertThat(reply).contains("unlocked");
    }
    redis.del(shard.lock());
    sleeper.thaw();

    scenario.time("frozen instance resumed", scenario::awaitFlow);
    scenario.compare();
  }

  @Test
  @WholeSuite
  void instancesJoinAndLeave() throws Throwable {
    Jedis redis = scenario.connect(scenario.ownRedis());
    Instance first = scenario.run("first", "processors,sink");
    scenario.begin();
    Instance second = scenario.run("second", "processors,sink");
    awaitSharing(redis, first, second);

    first.stop();
    scenario.time("instance left", scenario::awaitFlow);

    first.data().delete();
    first.start();
    scenario.time("instance joined without its state", () -> awaitSharing(redis, first, second));

    second.stop();
    scenario.awaitFlow();
    scenario.compare();
  }

  /** Waits until each instance both decides events and writes a shard of Redis, and events flow. */
  private void awaitSharing(Jedis redis, Instance... instances) {
    for (Instance instance : instances) {
      scenario.until("an instance keeps facts", instance::hasLocalState);
      scenario.until(
          "an instance writes to Redis",
          () ->
              scenario.shards().stream()
                  .map(shard -> redis.hget(shard.checkpoint(), "holder"))
                  .anyMatch(holder -> holder.startsWith(instance.pid() + "@")));
    }
    scenario.awaitFlow();
  }
}
