package io.tallystream.bench;

import io.tallystream.core.Event;
import io.tallystream.topics.Kafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Node;

/** What one more like, view, user or message takes, measured as the growth from many of them. */
final class Sizes {
  private static final int EACH = 400_000;

  private record Bytes(long redis, long state, long facts, long inputs) {}

  private Sizes() {}

  static void run() throws IOException {
    var random = new SplittableRandom(4);
    Map<String, Supplier<Event>> kinds = new LinkedHashMap<>();
    kinds.put("like", () -> Event.like(Workload.user(random), "liked-" + Workload.item(random)));
    kinds.put(
        "view",
        () ->
            Event.view(Workload.user(random), Workload.item(random)).withId(Workload.uuid(random)));
    kinds.put("user", () -> Event.login(Workload.uuid(random)));
    kinds.put(
        "message",
        () ->
            Event.message(
                    Workload.user(random),
                    "channel-" + random.nextInt(5_000),
                    "See you at the usual place at eight?")
                .withId(Workload.uuid(random)));
    try (var site = new Site(Build.THIS)) {
      Bytes before = after(Stream.of(), site);
      for (var kind : kinds.entrySet()) {
        Bytes now =
            after(
                Stream.generate(kind.getValue()).limit(EACH).map(event -> event.at(Instant.now())),
                site);
        Report.line(
            "bytes per " + kind.getKey(),
            "Redis %d, local state %d, facts topic %d, input topic %d",
            (now.redis - before.redis) / EACH,
            (now.state - before.state) / EACH,
            (now.facts - before.facts) / EACH,
            (now.inputs - before.inputs) / EACH);
        before = now;
      }
    }
  }

  /** The growth from the workload's second half, for the shard counts that the guide recommends. */
  static void byShards(int events) throws IOException {
    var workload = new Workload(events, 0);
    int half = events / 2;
    for (int shards : List.of(8, 64, 512)) {
      try (var site = new Site(Build.THIS, shards);
          Launched node = site.run("--roles", "processors")) {
        List<String> topic = List.of(site.kafka().factsTopic());
        site.fill(
            Stream.concat(workload.descriptions().stream(), workload.stream().limit(half)),
            () -> {});
        site.awaitShown(List.of(site.redisStore()));
        long redis = site.info("used_memory");
        long facts = size(site.kafka(), topic);
        site.fill(workload.stream().skip(half), () -> {});
        site.awaitShown(List.of(site.redisStore()));
        Report.line(
            "bytes per event on %d shards".formatted(shards),
            "Redis %d, facts topic %d; Redis in all %d MB; the node's peak memory %s",
            (site.info("used_memory") - redis) / half,
            (size(site.kafka(), topic) - facts) / half,
            site.info("used_memory") / 1_000_000,
            node.peakMemory());
      }
    }
  }

  /** The process stops before the sizes are taken, so that RocksDB has written everything. */
  private static Bytes after(Stream<Event> events, Site site) throws IOException {
    site.fill(events, () -> {});
    Launched child = site.run("--roles", "processors");
    site.awaitShown(List.of(site.redisStore()));
    child.close();
    try (Stream<Path> files = Files.walk(site.state())) {
      long state =
          files
              .filter(file -> file.toString().endsWith(".sst"))
              .mapToLong(file -> file.toFile().length())
              .sum();
      Kafka kafka = site.kafka();
      return new Bytes(
          site.info("used_memory"),
          state,
          size(kafka, List.of(kafka.factsTopic())),
          size(kafka, kafka.inputTopics()));
    }
  }

  private static long size(Kafka kafka, List<String> topics) {
    try (Admin admin = kafka.admin()) {
      List<Integer> brokers =
          kafka.await(admin.describeCluster().nodes()).stream().map(Node::id).toList();
      return kafka.await(admin.describeLogDirs(brokers).allDescriptions()).values().stream()
          .flatMap(folders -> folders.values().stream())
          .flatMap(folder -> folder.replicaInfos().entrySet().stream())
          .filter(replica -> topics.contains(replica.getKey().topic()))
          .mapToLong(replica -> replica.getValue().size())
          .sum();
    }
  }
}
