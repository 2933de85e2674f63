package io.tallystream.bench;

import io.tallystream.bench.Bench.Part;
import io.tallystream.bench.Contender.Nodes;
import io.tallystream.bench.Throughput.After;
import io.tallystream.bench.Throughput.Loading;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Says who takes part in a {@link Contest}, and what else is measured after a turn. */
final class Lineup {
  private static final String RELEASE = "the release";
  private static final int MANY_SHARDS = 128;
  private static final int USUAL_FLOW = 3_000;

  private final List<Part> parts;
  private final Optional<Path> release;
  private final Workload workload;
  private final Loading loading;
  private final Nodes usual = Nodes.of("Tallystream", Build.THIS);
  private final Contest contest = new Contest();

  private int flow = USUAL_FLOW;

  Lineup(List<Part> parts, Optional<Path> release, int events, Loading loading) {
    this.parts = parts;
    this.release = release;
    this.loading = loading;
    workload = new Workload(events, 0);
  }

  void run(int rounds) throws IOException {
    for (int round = 0; round < rounds; round++) {
      rivals(round);
      variants(round);
      contest.endRound();
    }
    contest.summarize();
    for (String other : List.of(RELEASE, "Flink", "pipelined", "lock per event")) {
      contest.compare(usual.name(), other);
    }
    contest.compare(usual.onBareItems().name(), RELEASE + ", bare items");
    contest.compare(usual.name(), usual.onBareItems().name());
    for (String variant :
        List.of("128 shards", "two threads", "two nodes", "one hot item", "ten times the events")) {
      contest.compare(usual.name() + ", " + variant, usual.name());
    }
  }

  private void rivals(int round) throws IOException {
    if (has(Part.AGAINST) && release.isPresent()) {
      Nodes old = Nodes.of(RELEASE, new Build(release));
      time(
          old,
          (site, run) -> {
            flow = (int) (run.warm().rate() / 4);
            refillAndFlow(site, old);
          });
      if (has(Part.BARE)) {
        time(old.onBareItems(), After.NOTHING);
      }
    }
    if (has(Part.THROUGHPUT, Part.EXPORT, Part.LATENCY, Part.REFILL)) {
      time(usual, (site, run) -> afterTheUsual(site, run, round));
    }
    if (has(Part.FLINK)) {
      time(new Contender.Flink("Flink"), After.NOTHING);
    }
    if (has(Part.BASELINES)) {
      time(new Contender.Handwritten("pipelined", Baseline.PIPELINED), After.NOTHING);
    }
    if (has(Part.LOCKING) && loading == Loading.FILLED) {
      contest.time(
          new Contender.Handwritten("lock per event", Baseline.LOCK_PER_EVENT),
          new Workload(workload.events() / 20, 0),
          loading,
          After.NOTHING);
    }
  }

  private void variants(int round) throws IOException {
    int shards = usual.shards();
    if (has(Part.BARE)) {
      time(usual.onBareItems(), After.NOTHING);
    }
    if (has(Part.SHARDS)) {
      time(usual.with("128 shards", MANY_SHARDS, 1, 1), (site, run) -> top(site));
    }
    if (has(Part.THREADS)) {
      time(usual.with("two threads", shards, 1, 2), After.NOTHING);
      time(usual.with("two nodes", shards, 2, 1), After.NOTHING);
    }
    if (has(Part.HOT) && round == 0) {
      checked(usual.with("one hot item", shards, 1, 1), new Workload(workload.events(), 0.9));
    }
    if (has(Part.LONG) && round == 0) {
      checked(
          usual.with("ten times the events", shards, 1, 1),
          new Workload(10 * workload.events(), 0));
    }
  }

  private void afterTheUsual(Site site, Throughput.Run run, int round) {
    if (has(Part.THROUGHPUT) && round == 0) {
      Throughput.check(workload, site);
    }
    if (has(Part.EXPORT) && round == 0) {
      Lifecycle.export(site, run.cold().seconds() + run.warm().seconds());
    }
    refillAndFlow(site, usual);
    if (has(Part.SHARDS)) {
      top(site);
    }
  }

  private void refillAndFlow(Site site, Contender contender) {
    if (has(Part.REFILL)) {
      contest.note("the refill's time, to the release", Recovery.rebuildRedis(site));
    }
    if (has(Part.LATENCY)) {
      Latency.Tails tails = Latency.ofFlow(site, contender, flow);
      contest.note("publish to readable, p99, to the release", tails.readable());
      contest.note("/v1/items, p99, to the release", tails.items());
    }
  }

  private void top(Site site) {
    contest.note("the 24-hour top on 128 shards, to 8", HourlyTops.ofSkewedItems(site));
  }

  private void checked(Contender contender, Workload own) throws IOException {
    contest.time(contender, own, loading, (site, run) -> Throughput.check(own, site));
  }

  private void time(Contender contender, After after) throws IOException {
    contest.time(contender, workload, loading, after);
  }

  private boolean has(Part... any) {
    return !Collections.disjoint(parts, List.of(any));
  }
}
