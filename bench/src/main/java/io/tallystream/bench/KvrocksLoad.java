package io.tallystream.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.tallystream.local.Ports;
import io.tallystream.local.RedisKind;
import io.tallystream.testkit.Api;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import org.HdrHistogram.Histogram;

/**
 * Kvrocks beside Redis. The likes are decided once, while no store is written. Then a fresh node
 * fills each store from those facts, timed until every shard is ready. A store's time for loading
 * is the sum of the two. MySQL is left out, since it would add the same to both.
 */
final class KvrocksLoad {
  private static final int FEED_ITEMS = 20;
  private static final int FEEDS = 3_000;
  private static final int COLD_FEEDS = 100;

  /** The CPU is that of the node, Kafka and the store together. */
  private record Cost(double seconds, double cpuSeconds) {
    Cost plus(Cost other) {
      return new Cost(seconds + other.seconds, cpuSeconds + other.cpuSeconds);
    }
  }

  private final Site site;
  private final AgingLikes likes;
  private final SplittableRandom random = new SplittableRandom(Workload.SEED);

  private KvrocksLoad(Site site, AgingLikes likes) {
    this.site = site;
    this.likes = likes;
  }

  static void run(int likes) throws IOException, InterruptedException {
    try (var site = new Site(Build.THIS);
        var kvrocks = new OwnStore(RedisKind.KVROCKS);
        var redis = new OwnStore(RedisKind.REDIS)) {
      new KvrocksLoad(site, new AgingLikes(likes)).compare(kvrocks, redis);
    }
  }

  private void compare(OwnStore kvrocks, OwnStore redis) throws IOException, InterruptedException {
    Cost deciding = decide(redis);
    Cost onDisk = fill(kvrocks);
    Cost inMemory = fill(redis);
    compare("the fill alone", onDisk, inMemory);
    compare("deciding and filling", deciding.plus(onDisk), deciding.plus(inMemory));
    var fromDisk = new Api(Ports.free());
    var fromMemory = new Api(Ports.free());
    try (var first = serve(kvrocks, fromDisk);
        var second = serve(redis, fromMemory)) {
      first.awaitLine();
      second.awaitLine();
      feeds(fromDisk, fromMemory);
      sizes(kvrocks);
      sizes(redis);
      kvrocks.chill();
      var cold = new Histogram(3);
      for (int i = 0; i < COLD_FEEDS; i++) {
        cold.recordValue(feed(fromDisk));
      }
      Report.latency("feeds from Kvrocks, starting with empty caches", cold);
    }
  }

  private static void compare(String what, Cost onDisk, Cost inMemory) {
    Report.line(
        "  rate of %s, Kvrocks / Redis".formatted(what),
        "%.2f by the clock, %.2f by CPU",
        inMemory.seconds / onDisk.seconds,
        inMemory.cpuSeconds / onDisk.cpuSeconds);
  }

  private Cost decide(OwnStore unused) {
    unused.shut();
    try (Launched node = site.run("--roles", "processors", "--redis", unused.uri())) {
      site.fill(likes.descriptions(), () -> {});
      site.awaitShown(List.of());
      var start = new AtomicReference<Cost>();
      site.fill(likes.likes(), () -> start.set(soFar(node, unused)));
      site.awaitShown(List.of());
      return report(
          "deciding %,d likes".formatted(likes.count()),
          requireNonNull(start.get()),
          soFar(node, unused));
    }
  }

  private Cost fill(OwnStore store) throws InterruptedException {
    store.shut();
    Cost cost;
    try (Launched node = site.run("--roles", "processors", "--redis", store.uri())) {
      Thread.sleep(5_000); // For the node to join its groups, and load its state.
      Cost start = soFar(node, store);
      store.open();
      site.awaitShown(List.of(store.store()));
      cost = report("filling " + store, start, soFar(node, store));
      Report.line("  of which the server's", "%.1f s", store.cpuSeconds());
    }
    store.awaitRest();
    return cost;
  }

  private Cost soFar(Launched node, OwnStore store) {
    double others = site.cpu(List.of(node)).values().stream().mapToDouble(it -> it).sum();
    return new Cost(System.nanoTime() / 1e9, others + store.cpuSeconds());
  }

  private static Cost report(String what, Cost start, Cost end) {
    var cost = new Cost(end.seconds - start.seconds, end.cpuSeconds - start.cpuSeconds);
    Report.line(what, "%.1f s; CPU %.1f s", cost.seconds, cost.cpuSeconds);
    return cost;
  }

  private Launched serve(OwnStore store, Api at) {
    return site.launch(
        List.of(), "run", "--roles", "api", "--port", "" + at.port(), "--redis", store.uri());
  }

  /** The stores take turns. The first of the two rounds warms the nodes up. */
  private void feeds(Api kvrocks, Api redis) {
    var onDisk = new Histogram(3);
    var inMemory = new Histogram(3);
    for (int round = 0; round < 2; round++) {
      onDisk.reset();
      inMemory.reset();
      for (int i = 0; i < FEEDS; i++) {
        onDisk.recordValue(feed(kvrocks));
        inMemory.recordValue(feed(redis));
      }
    }
    Report.latency("feeds of old items from Kvrocks", onDisk);
    Report.latency("feeds of old items from Redis", inMemory);
    Report.line(
        "  median, Kvrocks / Redis",
        "%.2f",
        (double) onDisk.getValueAtPercentile(50) / inMemory.getValueAtPercentile(50));
  }

  /** Reads a feed, checks its counts, and gives the microseconds that it took. */
  private long feed(Api api) {
    int[] items = likes.oldItems(FEED_ITEMS, random);
    String target =
        Arrays.stream(items)
            .mapToObj(item -> "&item=item-" + item)
            .collect(joining("", "/v1/items?with=about,likers&user=" + likes.anyUser(random), ""));
    long start = System.nanoTime();
    JsonNode rows = api.read(target).required("items");
    long micros = (System.nanoTime() - start) / 1_000;
    for (int i = 0; i < items.length; i++) {
      if (rows.required(i).required("likes").asInt() != likes.likesOf(items[i])) {
        throw new AssertionError(
            rows.get(i) + " should have " + likes.likesOf(items[i]) + " likes");
      }
    }
    return micros;
  }

  private void sizes(OwnStore store) throws IOException {
    long memory = store.peakMemory();
    long disk = store.diskBytes();
    Report.line(
        "size of " + store,
        "peak resident %,d MB, disk %,d MB; bytes for each like: %d and %d",
        memory / 1_000_000,
        disk / 1_000_000,
        memory / likes.count(),
        disk / likes.count());
  }
}
