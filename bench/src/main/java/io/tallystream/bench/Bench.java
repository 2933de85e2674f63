package io.tallystream.bench;

import io.tallystream.bench.Throughput.Loading;
import io.tallystream.bench.replay.ReadingBenchmark;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmarks' command line. */
@Command(
    name = "bench/run",
    mixinStandardHelpOptions = true,
    description = "Measures Tallystream on fresh local servers.")
public final class Bench implements Callable<Integer> {
  /** What can be measured. */
  enum Part {
    THROUGHPUT,
    BASELINES,
    LOCKING,
    FLINK,
    AGAINST,
    BARE,
    SHARDS,
    THREADS,
    LIVE,
    HOT,
    LONG,
    READS,
    LATENCY,
    REFILL,
    RECOVERY,
    TAKEOVER,
    START,
    EXPORT,
    GROWTH,
    ERASES,
    UNDO,
    HORIZONS,
    SIZES,
    SHARD_SIZES,
    SCALE,
    SCREENS,
    FEEDS,
    VOTES,
    REPLAY,
    FOLLOW,
    KVROCKS
  }

  @Parameters(description = "Any of: ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Part> parts = List.of(Part.values());

  @Option(names = "--events", description = "Events in the workload. Default: ${DEFAULT-VALUE}.")
  private int events = 2_000_000;

  @Option(
      names = "--rounds",
      description = "Throughput is the median of this many rounds. Default: ${DEFAULT-VALUE}.")
  private int rounds = 3;

  @Option(
      names = "--release",
      paramLabel = "DIR",
      description =
          "Measure this unpacked archive in place of the checkout or, for AGAINST, beside it.")
  private Optional<Path> release = Optional.empty();

  private Bench() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    for (Loading loading :
        parts.contains(Part.LIVE) ? List.of(Loading.values()) : List.of(Loading.FILLED)) {
      new Lineup(parts, release, events, loading).run(rounds);
    }
    if (!Collections.disjoint(parts, List.of(Part.READS, Part.RECOVERY))) {
      afterTheWorkload();
    }
    if (parts.contains(Part.TAKEOVER)) {
      Takeover.run(events);
    }
    if (parts.contains(Part.START)) {
      Startup.run(new Build(release));
    }
    if (parts.contains(Part.GROWTH)) {
      Lifecycle.growth();
    }
    if (parts.contains(Part.ERASES)) {
      Lifecycle.erases(new Build(release));
    }
    if (parts.contains(Part.UNDO)) {
      TakingBack.undoAndBans(events / 2);
    }
    if (parts.contains(Part.HORIZONS)) {
      TakingBack.horizons();
    }
    if (parts.contains(Part.SIZES)) {
      Sizes.run();
    }
    if (parts.contains(Part.SHARD_SIZES)) {
      Sizes.byShards(events);
    }
    if (parts.contains(Part.SCALE)) {
      Scale.run();
    }
    if (parts.contains(Part.SCREENS)) {
      Screens.run();
    }
    if (parts.contains(Part.FEEDS)) {
      VoteScreens.run();
    }
    if (parts.contains(Part.VOTES)) {
      VoteLoad.run(events / 20);
    }
    if (parts.contains(Part.REPLAY)) {
      ReadingBenchmark.run(10L * events);
    }
    if (parts.contains(Part.FOLLOW)) {
      FollowSpeed.run(events);
    }
    if (parts.contains(Part.KVROCKS)) {
      KvrocksLoad.run(10 * events);
    }
    return 0;
  }

  private void afterTheWorkload() throws IOException {
    try (var site = new Site(new Build(release));
        Launched child = site.run()) {
      site.fill(new Workload(events, 0).stream(), () -> {});
      site.awaitShown();
      if (parts.contains(Part.READS)) {
        reads(site);
      }
      if (parts.contains(Part.RECOVERY)) {

        Recovery.restart(site, child);
      }
    }
  }

  private void reads(Site site) {
    Latency.waitedWrite(site);
    Latency.items(site);
    var random = new SplittableRandom(7);
    Instant then = Instant.parse("2025-02-01T00:00:00Z");
    var mix = new Workload(0, 0);
    site.fill(Stream.generate(() -> mix.next(random).at(then)).limit(events), () -> {});
    Latency.itemsDuring(site, "during a backfill", site::awaitShown);
  }
}
