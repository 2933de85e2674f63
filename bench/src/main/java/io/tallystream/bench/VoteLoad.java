package io.tallystream.bench;

import io.tallystream.core.Event;
import io.tallystream.testkit.ReportTable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * Loads likes and votes by turns, on the same items and by the same users, each turn as a backlog.
 * Items have an owner and two tags. The first turn of each warms up, and is left out of the rates.
 */
final class VoteLoad {
  private static final int ITEMS = 10_000;
  private static final int TURNS = 3;

  /** What one turn took, and how many more stand after it. */
  private record Turn(double seconds, double cpuSeconds, long bytes, long standing) {}

  private VoteLoad() {}

  static void run(int eventsPerTurn) throws IOException {
    try (var site = new Site(Build.THIS);
        Launched node = site.run()) {
      site.fill(
          IntStream.rangeClosed(1, ITEMS)
              .mapToObj(
                  i ->
                      Event.describe(
                          "item-" + i, "user-" + i % 1_000, List.of("a" + i % 7, "b" + i % 50))),
          () -> {});
      site.awaitShown();
      List<Turn> likes = new ArrayList<>();
      List<Turn> votes = new ArrayList<>();
      for (int turn = 0; turn < TURNS; turn++) {
        var random = new SplittableRandom(turn);
        List<Event> liked = new ArrayList<>();
        List<Event> voted = new ArrayList<>();
        for (int i = 0; i < eventsPerTurn; i++) {
          String user = Workload.user(random);
          String item = "item-" + (int) Math.pow(ITEMS + 1, random.nextDouble());
          liked.add(Event.like(user, item).at(Instant.now()));
          voted.add(
              Event.vote(user, item, "score", random.nextInt(10) < 7 ? 1 : -1).at(Instant.now()));
        }
        if (turn % 2 == 0) {
          likes.add(load(site, node, liked, "reactions"));
        }
        votes.add(load(site, node, voted, "votes"));
        if (turn % 2 == 1) {
          likes.add(load(site, node, liked, "reactions"));
        }
      }
      double ofLikes = report("likes", likes, eventsPerTurn);
      double ofVotes = report("votes", votes, eventsPerTurn);
      Report.line("  votes / likes", "%.2f", ofVotes / ofLikes);
    }
  }

  private static Turn load(Site site, Launched node, List<Event> events, String table) {
    long bytes = site.info("used_memory");
    long rows = rows(site, table);
    double cpu = cpu(site, node);
    var start = new AtomicLong();
    site.fill(events.stream(), () -> start.set(System.nanoTime()));
    site.awaitShown();
    return new Turn(
        Report.secondsSince(start.get()),
        cpu(site, node) - cpu,
        site.info("used_memory") - bytes,
        rows(site, table) - rows);
  }

  private static double report(String what, List<Turn> all, int eventsPerTurn) {
    List<Turn> warm = all.subList(1, all.size());
    double events = (double) eventsPerTurn * warm.size();
    double rate = events / warm.stream().mapToDouble(Turn::seconds).sum();
    Report.line(
        "loading " + what,
        "%,.0f events/s, %.0f us of CPU each; Redis bytes for one that stands: %d in all, %d for one more",
        rate,
        warm.stream().mapToDouble(Turn::cpuSeconds).sum() * 1e6 / events,
        bytesEach(all),
        bytesEach(warm));
    return rate;
  }

  private static long bytesEach(List<Turn> turns) {
    return turns.stream().mapToLong(Turn::bytes).sum()
        / turns.stream().mapToLong(Turn::standing).sum();
  }

  private static double cpu(Site site, Launched node) {
    return site.cpu(List.of(node)).values().stream().mapToDouble(Double::doubleValue).sum();
  }

  private static long rows(Site site, String table) {
    var rows = new AtomicLong();
    ReportTable.select(
        site.mysqlUrl(),
        "SELECT COUNT(*) FROM " + table,
        row -> rows.set(Long.parseLong(row.get(0))));
    return rows.get();
  }
}
