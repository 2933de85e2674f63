package io.tallystream.app.faults;

import io.tallystream.local.Folder;
import io.tallystream.local.LocalMysql;
import io.tallystream.local.LocalRedis;
import io.tallystream.local.Ports;
import io.tallystream.local.RedisKind;
import io.tallystream.testkit.TestServers;
import java.io.IOException;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import redis.clients.jedis.Jedis;

/** Servers that may be harmed, which one schedule after another uses. Nodes go through proxies. */
final class Rig implements AutoCloseable {
  static final List<String> NODES = List.of("a", "b");

  /** Otherwise Kvrocks stands in its place, and there is no Cluster. */
  static final boolean HAS_REDIS = TestServers.REDIS_KIND == RedisKind.REDIS;

  final Brokers brokers;
  final LocalMysql mysql;

  /** Redis saves now and then, so after a kill it comes back with old data. */
  final LocalRedis redis;

  private final Folder folder = Folder.temporary("tally-rig-");
  private final List<Link> links = new ArrayList<>();
  private final Map<String, BrokerErrors> errors = new HashMap<>();
  private RedisCluster cluster;

  /** The network between one node and one server. */
  record Link(String node, String server, Proxy proxy) {}

  Rig(int brokerCount) {
    var starting = inThread(() -> LocalMysql.start(folder.file("mysql"), Ports.free()));
    String[] config = HAS_REDIS ? new String[] {"appendonly no", "save 5 1"} : new String[0];
    redis = LocalRedis.start(TestServers.REDIS_KIND, folder.file("redis"), Ports.free(), config);
    brokers = new Brokers(folder, brokerCount);
    mysql = starting.join();
    links.addAll(brokers.links());
    for (String node : NODES) {
      errors.put(
          node,
          new BrokerErrors(
              proxies(link -> link.node.equals(node) && link.server.startsWith("broker"))));
      links.add(new Link(node, "redis", new Proxy(redis.port())));
      links.add(new Link(node, "mysql", new Proxy(mysql.port())));
    }
  }

  static <T> CompletableFuture<T> inThread(Supplier<T> task) {
    return CompletableFuture.supplyAsync(task, work -> new Thread(work).start());
  }

  /** Starts on first use. */
  RedisCluster cluster() {
    if (cluster == null) {
      cluster = new RedisCluster(folder);
    }
    return cluster;
  }

  List<Proxy> proxies(Predicate<Link> which) {
    return links.stream().filter(which).map(Link::proxy).toList();
  }

  BrokerErrors errorsFor(String node) {
    return errors.get(node);
  }

  /** The settings that lead past the proxies. */
  Map<String, String> addresses() {
    return Map.of(
        "kafka", brokers.address(), "redis", redis.uri().toString(), "mysql", mysql.url());
  }

  Map<String, String> addressesFor(String node) {
    return Map.of(
        "kafka", brokers.addressFor(node),
        "redis", proxy(node, "redis").inPlaceOf(redis.uri()),
        "mysql", proxy(node, "mysql").inPlaceOf(mysql.url()));
  }

  /** Removes what a schedule left, so that the next is no slower. */
  void empty() throws Exception {
    brokers.deleteTopics();
    try (var connection = DriverManager.getConnection(mysql.url());
        var statement = connection.createStatement();
        var jedis = new Jedis(redis.uri())) {
      statement.execute("DROP DATABASE tally");
      statement.execute("CREATE DATABASE tally");
      jedis.flushAll();
    }
    if (cluster != null) {
      cluster.empty();
    }
  }

  private Proxy proxy(String node, String server) {
    return proxies(link -> link.node.equals(node) && link.server.equals(server)).get(0);
  }

  @Override
  public void close() throws IOException {
    var proxies = new ArrayList<>(proxies(link -> true));
    if (cluster != null) {
      proxies.addAll(cluster.proxies());
      cluster.close();
    }
    brokers.close();
    mysql.kill();
    redis.kill();
    for (Proxy proxy : proxies) {
      proxy.close();
    }
    folder.delete();
  }
}
