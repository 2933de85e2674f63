package io.tallystream.app;

import static io.tallystream.app.settings.Setting.DATA;
import static io.tallystream.app.settings.Setting.NAMESPACE;
import static io.tallystream.app.settings.Setting.PORT;
import static io.tallystream.app.settings.Setting.STORE;

import io.tallystream.app.settings.DataFile;
import io.tallystream.app.settings.Settings;
import io.tallystream.app.settings.WrongCallException;
import io.tallystream.local.Folder;
import io.tallystream.local.LocalServers;
import io.tallystream.local.Ports;
import io.tallystream.local.RedisKind;
import io.tallystream.topics.Kafka;
import io.tallystream.topics.Upgrade;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;

/**
 * Local servers and a node with every role, as {@code up} and {@code demo} run them.
 *
 * @param node the first, which the keeper may replace during {@link #awaitEnd}
 */
record LocalStack(Settings settings, LocalServers servers, Node node, NodeKeeper keeper) {
  static LocalStack start(Settings given, Node.Use use, Foreground foreground)
      throws InterruptedException, ExecutionException {
    int port = given.get(PORT);
    if (port + LocalServers.PORTS > 65_535) {
      throw new WrongCallException("port " + port + " leaves no room for the 4 ports after it");
    }
    var folder = Folder.create(given.get(DATA));
    LocalServers.requireUnused(folder);
    Ports.requireFree(port, "HTTP");
    RedisKind store = given.find(STORE).orElseGet(() -> RedisKind.lastUsedIn(folder.path()));
    LocalServers servers = foreground.add(LocalServers.start(folder.path(), port + 1, store));
    var file = new DataFile(folder.path());
    Map<String, String> addresses =
        Map.of(
            "kafka", servers.kafka().bootstrapServers(),
            "redis", servers.redis().uri().toString(),
            "mysql", servers.mysql().url(file.database(given.get(NAMESPACE))),
            "namespace", given.get(NAMESPACE).name());
    Settings settings = given.with(addresses).with(Map.of("roles", "processors,sink,api"));
    Node node = Node.start(settings, use, LocalStack::upgrade);
    NodeKeeper keeper = foreground.add(new NodeKeeper(node));
    file.write(addresses); // Only now, so that a start that fails changes nothing for the next.
    // Reads answer 503 until the shards are ready. A long rebuild goes on in the background.
    var ready = node.progress().shown().completeOnTimeout(null, 30, TimeUnit.SECONDS);
    CompletableFuture.anyOf(ready, node.ended()).get();
    return new LocalStack(settings, servers, node, keeper);
  }

  /** The servers have only just started, so any node that the groups still list is dead. */
  private static void upgrade(Kafka kafka) {
    try (var upgrade = new Upgrade(kafka)) {
      if (upgrade.isDue()) {
        upgrade.runAlone();
      }
    }
  }

  /** Blocks until a role or a server has failed for good, and throws why. */
  void awaitEnd() throws InterruptedException, ExecutionException {
    keeper.awaitEnd(servers.keepRunning());
  }

  String addresses() {
    return """
             Dashboard  %s
             Kafka      %s
             %-10s 127.0.0.1:%d
             MySQL      127.0.0.1:%d
             Passwords  %s\
           """
        .formatted(
            node.url(),
            servers.kafka().bootstrapServers(),
            servers.redis().kind(),
            servers.redis().port(),
            servers.mysql().port(),
            settings.get(DATA).resolve(Settings.DATA_FILE));
  }
}
