package io.tallystream.bench;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.tallystream.local.Ports;
import io.tallystream.local.RedisKind;
import io.tallystream.testkit.Api;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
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
    double deciding = decide(redis);
    double onDisk = fill(kvrocks);
    double inMemory = fill(redis);
    Report.line("  rate of the fill alone, Kvrocks / Redis", "%.2f", inMemory / onDisk);
    Report.line(
        "  rate of deciding and filling, Kvrocks / Redis",
        "%.2f (%,.0f and %,.0f likes/s)",
        (deciding + inMemory) / (deciding + onDisk),
        likes.count() / (deciding + onDisk),
        likes.count() / (deciding + inMemory));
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

  private double decide(OwnStore unused) {
    unused.shut();
    Launched node = site.run("--roles", "processors", "--redis", unused.uri());
    try (node) {
      site.fill(likes.descriptions(), () -> {});
      site.awaitShown(List.of());
      var start = new AtomicLong();
      site.fill(likes.likes(), () -> start.set(System.nanoTime()));
      site.awaitShown(List.of());
      double seconds = Report.secondsSince(start.get());
      Report.line("deciding %,d likes".formatted(likes.count()), "%.1f s", seconds);
      return seconds;
    }
  }

  private double fill(OwnStore store) throws InterruptedException {
    store.shut();
    double seconds;
    try (Launched node = site.run("--roles", "processors", "--redis", store.uri())) {
      Thread.sleep(5_000); // For the node to join its groups, and load its state.
      double nodeBefore = node.cpuSeconds();
      long start = System.nanoTime();
      store.open();
      site.awaitShown(List.of(store.store()));
      seconds = Report.secondsSince(start);
      Report.line(
          "filling " + store,
          "%.1f s; CPU: server %.1f s, node %.1f s",
          seconds,
          store.cpuSeconds(),
          node.cpuSeconds() - nodeBefore);
    }
    store.awaitRest();
    return seconds;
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
