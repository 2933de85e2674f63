package io.tallystream.bench;

import static java.util.Objects.requireNonNull;

import io.tallystream.core.Event;
import io.tallystream.core.EventType;
import io.tallystream.core.Measure;
import io.tallystream.core.Namespace;
import io.tallystream.query.internal.ShardKeys;
import io.tallystream.testkit.Checker;
import io.tallystream.testkit.Model;
import io.tallystream.testkit.ReportTable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;

/**
 * Events a second, until the stores show them all. The workload comes as two backlogs: the first
 * meets cold JVMs, and the second warm ones.
 */
final class Throughput {
  /** The model holds every event on the heap. Larger runs are checked by their totals. */
  private static final int MOST_MODELLED = 2_000_000;

  /** How the events get into Kafka. */
  enum Loading {
    /** The clock starts when the topics are full. */
    FILLED,
    /** The clock starts with the first event, and the producer shares the machine. */
    LIVE
  }

  /** How one backlog went. The CPU is that of the contender and the servers together. */
  record Backlog(int events, double seconds, double cpuSeconds) {
    double rate() {
      return events / seconds;
    }

    double cpuPerEvent() {
      return cpuSeconds / events;
    }
  }

  record Run(Backlog cold, Backlog warm) {}

  /** What else is done with a loaded site. */
  interface After {
    After NOTHING = (site, run) -> {};

    void run(Site site, Run run);
  }

  private Throughput() {}

  static Run of(Contender contender, Workload workload, Loading loading, After after)
      throws IOException {
    List<Event> first = contender.described() ? workload.descriptions() : List.of();
    int half = workload.events() / 2;
    Iterator<Event> events = workload.stream().map(contender::given).iterator();
    try (Site site = contender.site()) {
      List<Launched> own = contender.start(site, List.of(first.size(), half, half));
      try {
        Runnable finish = () -> contender.await(site, own);
        site.fill(first.stream(), () -> {});
        finish.run();
        Function<String, Backlog> backlog =
            state ->
                measure(
                    contender.name() + ", " + state,
                    Stream.generate(events::next).limit(half),
                    half,
                    loading,
                    site,
                    own,
                    finish);
        var run = new Run(backlog.apply("cold"), backlog.apply("warm"));
        after.run(site, run);
        return run;
      } finally {
        own.forEach(Launched::close);
      }
    }
  }

  private static Backlog measure(
      String name,
      Stream<Event> events,
      int count,
      Loading loading,
      Site site,
      List<Launched> own,
      Runnable finish) {
    Map<String, Double> processes = new HashMap<>();
    Map<String, Double> threads = new HashMap<>();
    var start = new AtomicLong();
    Runnable begin =
        () -> {
          processes.putAll(site.cpu(own));
          threads.putAll(own.get(0).cpuByThread());
          start.set(System.nanoTime());
        };
    try (Jedis redis = site.connect()) {
      redis.configSet("latency-tracking-info-percentiles", "50 99 100");
      redis.configResetStat();
    }
    switch (loading) {
      case FILLED -> site.fill(events, begin);
      case LIVE -> site.publish(events, begin);
    }
    finish.run();
    double seconds = Report.secondsSince(start.get());
    Map<String, Double> used = since(processes, site.cpu(own));
    Report.line(
        name + ", " + loading.name().toLowerCase(Locale.ROOT),
        "%,.0f events/s (%,d in %.1f s; CPU s: %s; peak memory %s; Redis %d MiB)",
        count / seconds,
        count,
        seconds,
        listed(used),
        own.get(0).peakMemory(),
        site.info("used_memory") >> 20);
    Report.line("  CPU s by thread", "%s", listed(since(threads, own.get(0).cpuByThread())));
    slowCommands(site);
    return new Backlog(count, seconds, used.values().stream().mapToDouble(it -> it).sum());
  }

  private static Map<String, Double> since(Map<String, Double> before, Map<String, Double> now) {
    Map<String, Double> used = new LinkedHashMap<>(now);
    used.replaceAll((name, seconds) -> seconds - before.getOrDefault(name, 0.0));
    return used;
  }

  private static String listed(Map<String, Double> seconds) {
    return seconds.entrySet().stream()
        .filter(used -> used.getValue() >= 0.1)
        .map(used -> "%s %.1f".formatted(used.getKey(), used.getValue()))
        .collect(Collectors.joining(", "));
  }

  /** By the clock, so a write during which Redis lost its core counts as slow. */
  private static void slowCommands(Site site) {
    try (Jedis redis = site.connect()) {
      redis
          .info("latencystats")
          .lines()
          .filter(line -> line.matches("latency_percentiles_usec_(exec|evalsha):.*"))
          .forEach(
              line ->
                  Report.line(
                      "  Redis's time for one write, us",
                      "%s",
                      line.substring(line.lastIndexOf('_') + 1)));
    }
  }

  /** Holds the stores against the model. */
  static void check(Workload workload, Site site) {
    if (workload.events() <= MOST_MODELLED) {
      List<Event> all = Stream.concat(workload.descriptions().stream(), workload.stream()).toList();
      var checker = new Checker(new Model(all, Site.LAYOUT.zone()), Workload.SEED);
      checker.checkMysql(site.mysqlUrl());
      checker.checkRedisSample(site.api(), 50);
      return;
    }
    Map<String, Long> views =
        workload.stream()
            .filter(event -> event.type() == EventType.VIEW)
            .collect(
                Collectors.groupingBy(
                    event -> requireNonNull(event.item()), Collectors.counting()));
    Map<String, Long> inMysql = new HashMap<>();
    ReportTable.select(
        site.mysqlUrl(),
        "SELECT item_id, views FROM item_stats WHERE views > 0",
        row -> inMysql.put(row.get(0), Long.valueOf(row.get(1))));
    Map<String, Long> inRedis = new HashMap<>();
    try (Jedis redis = site.connect()) {
      for (int shard = 0; shard < Site.LAYOUT.shards(); shard++) {
        redis
            .zrangeWithScores(
                new ShardKeys(Namespace.DEFAULT, shard)
                    .top(Measure.VIEWS.label(), ShardKeys.ALL_TIME),
                0,
                -1)
            .forEach(item -> inRedis.put(item.getElement(), (long) item.getScore()));
      }
    }
    if (!views.equals(inMysql) || !views.equals(inRedis)) {
      throw new AssertionError("the stores' view counts differ from the workload's");
    }
  }
}
