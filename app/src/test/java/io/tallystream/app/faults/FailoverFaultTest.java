package io.tallystream.app.faults;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static redis.clients.jedis.params.ClientKillParams.clientKillParams;

import io.tallystream.local.LocalRedis;
import io.tallystream.local.Ports;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;

/** A Redis master dies, and a replica takes its place. */
@WholeSuite
class FailoverFaultTest {
  private static final String LOOPBACK = "127.0.0.1";
  private static final String SYNC_AT_ONCE = "repl-diskless-sync-delay 0";
  private static final int SLOTS = 16_384;

  @RegisterExtension final Scenario scenario = new Scenario();

  @Test
  void sentinelPromotesAReplicaThatMissedWrites() throws Throwable {
    LocalRedis master = scenario.ownRedis(SYNC_AT_ONCE);
    Jedis replica = scenario.connect(peer(master, "replicaof " + LOOPBACK + " " + master.port()));
    awaitSynced(replica);
    LocalRedis sentinel =
        scenario.closeLater(
            master.startSentinel(
                scenario.folder("sentinel"),
                Ports.free(),
                "sentinel monitor main " + LOOPBACK + " " + master.port() + " 1",
                "sentinel auth-pass main " + master.password(),
                "sentinel down-after-milliseconds main 3000",
                "sentinel failover-timeout main 5000"));
    scenario.set(
        "redis",
        "redis-sentinel://:%s@%s:%d?master=main&sentinel-password=%1$s"
            .formatted(master.password(), LOOPBACK, sentinel.port()));
    scenario.run("instance", "processors,sink");
    scenario.begin();

    replica.configSet("masterauth", "no longer right");
    scenario.connect(master).clientKill(clientKillParams().type(ClientType.REPLICA));
    Probe lost = scenario.probe();
    scenario.awaitInRedis(lost);
    assertThat(replica.keys("*" + lost.prefix() + "*")).isEmpty();
    master.kill();

    scenario.time("Sentinel failover", () -> scenario.awaitInRedis(scenario.probe()));
    scenario.compare();
  }

  @Test
  void clusterMasterKilled() throws Throwable {
    String[] config = {"cluster-enabled yes", "cluster-node-timeout 3000", SYNC_AT_ONCE};
    LocalRedis victim = scenario.ownRedis(config);
    var servers = new ArrayList<>(List.of(victim));
    Stream.generate(() -> peer(victim, config)).limit(3).forEach(servers::add);
    formCluster(servers.stream().map(scenario::connect).toList(), victim.port());
    scenario.set(
        "redis",
        servers.stream()
            .map(server -> LOOPBACK + ":" + server.port())
            .collect(joining(",", "redis-cluster://:" + victim.password() + "@", "")));
    scenario.run("instance", "processors,sink");
    scenario.begin();
    assertThat(scenario.connect(victim).keys("*:checkpoint")).as("its shards").isNotEmpty();

    victim.kill();

    scenario.time("Cluster master killed", () -> scenario.awaitInRedis(scenario.probe()));
    scenario.compare();
  }

  /** Three masters, and a replica of the first. */
  private void formCluster(List<Jedis> nodes, int firstPort) {
    for (int n = 0; n < 3; n++) {
      nodes.get(n).clusterAddSlotsRange(n * SLOTS / 3, (n + 1) * SLOTS / 3 - 1);
      nodes.get(n + 1).clusterMeet(LOOPBACK, firstPort);
    }
    String first = nodes.get(0).clusterMyId();
    Jedis replica = nodes.get(3);
    scenario.until("the replica follows", () -> replica.clusterReplicate(first).equals("OK"));
    awaitSynced(replica);
    for (Jedis node : nodes) {
      scenario.until(
          "the cluster is whole",
          () -> node.clusterInfo().contains("state:ok") && node.clusterNodes().contains("slave"));
    }
  }

  private LocalRedis peer(LocalRedis of, String... config) {
    int port = Ports.free();
    return scenario.closeLater(of.startPeer(scenario.folder("redis-" + port), port, config));
  }

  private void awaitSynced(Jedis replica) {
    scenario.until("in sync", () -> replica.info("replication").contains("master_link_status:up"));
  }
}
