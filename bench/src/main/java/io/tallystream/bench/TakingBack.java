package io.tallystream.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import io.tallystream.facts.BatchFacts.Stage;
import io.tallystream.facts.Scope;
import io.tallystream.processors.upkeep.BatchOrders;
import io.tallystream.processors.upkeep.Orders;
import io.tallystream.topics.StoredFormat;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What it costs to move a horizon, to hide an item meanwhile, to ban users and to undo a load. */
final class TakingBack {
  private static final int EVENTS_PER_DAY = 10_000;
  private static final int BANNED = 2_000;
  private static final StoredFormat FORMAT = StoredFormat.fixed(StoredFormat.LATEST);

  private final Site site;
  private final SplittableRandom random = new SplittableRandom(8);
  private final LocalDate first = LocalDate.now(ZoneOffset.UTC).minusDays(100);

  private TakingBack(Site site) {
    this.site = site;
  }

  static void horizons() throws IOException {
    onNewSite(TakingBack::moveHorizons);
  }

  static void undoAndBans(int events) throws IOException {
    onNewSite(
        bench -> {
          bench.undo(events);
          bench.bans();
        });
  }

  private static void onNewSite(Consumer<TakingBack> work) throws IOException {
    try (var site = new Site(Build.THIS);
        Launched node = site.run()) {
      work.accept(new TakingBack(site));
      Report.line("  peak memory", "%s", node.peakMemory());
    }
  }

  private void moveHorizons() {
    try (var orders = new Orders(site.kafka(), Site.LAYOUT, FORMAT)) {
      load(days(0, 10), "");
      forget(orders, 2); // Warms up.
      double ofShort = forget(orders, 4);
      load(days(10, 84), "");
      double ofLong = forget(orders, 6);
      Report.line(
          "two days' horizons, with 8 and with 80 days kept",
          "%.2f and %.2f s: %.2f",
          ofShort,
          ofLong,
          ofLong / ofShort);

      send(Event.view("somebody", "item-1"));
      site.awaitShown();
      orders.forget(Scope.VIEW_TOKENS, start(84));
      send(Event.like("somebody", "item-1")); // The sweep is under way once this shows.
      long start = System.nanoTime();
      site.api().post("/v1/events", "{\"type\":\"hide\",\"item\":\"item-1\"}");
      String today = "/v1/top?by=views&from=%1$s&to=%1$s".formatted(LocalDate.now(ZoneOffset.UTC));
      while (!site.api().read(today).path("items").isEmpty()) {
        LockSupport.parkNanos(5_000_000);
      }
      double hidden = Report.secondsSince(start);
      site.awaitShown();
      Report.line(
          "a hide leaves today's top during a sweep",
          "after %.2f s; the sweep ends after %.1f s",
          hidden,
          Report.secondsSince(start));
    }
  }

  private void undo(int events) {
    var batches = new BatchOrders(site.kafka(), Site.LAYOUT, FORMAT);
    batches.send("load", Stage.OPEN);
    double load = load(days(0, events / EVENTS_PER_DAY), "load");
    double undo = seconds(() -> batches.send("load", Stage.UNDONE));
    if (!site.api().read("/v1/top?by=views").path("items").isEmpty()) {
      throw new AssertionError("views are left after the undo");
    }
    Report.line(
        "undoing %,d events".formatted(events), "%.1f s: %.2f of loading them", undo, undo / load);
  }

  /** The first round warms up. */
  private void bans() {
    for (String ring : List.of("first", "second")) {
      Instant now = Instant.now();
      double load =
          load(
              IntStream.range(0, 10 * BANNED)
                  .mapToObj(
                      i ->
                          Event.like(ring + i % BANNED, "item-" + random.nextInt(Workload.ITEMS))
                              .at(now)),
              "");
      double ban = load(IntStream.range(0, BANNED).mapToObj(i -> Event.ban(ring + i)), "");
      if (!site.api().read("/v1/top?by=likes").path("items").isEmpty()) {
        throw new AssertionError("likes are left after the bans");
      }
      Report.line(
          "banning %,d users with ten likes each".formatted(BANNED),
          "%.2f s: %.2f of loading the likes",
          ban,
          ban / load);
    }
  }

  private Stream<Event> days(int from, int to) {
    var mix = new Workload(0, 0);
    return IntStream.range(from, to)
        .boxed()
        .flatMap(
            day ->
                Stream.generate(
                        () ->
                            mix.next(random).at(start(day).plusMillis(random.nextLong(86_400_000))))
                    .limit(EVENTS_PER_DAY));
  }

  private Instant start(int day) {
    return first.plusDays(day).atStartOfDay(ZoneOffset.UTC).toInstant();
  }

  private double forget(Orders orders, int day) {
    return seconds(() -> Scope.FORGETTABLE.forEach(scope -> orders.forget(scope, start(day))));
  }

  private void send(Event event) {
    site.api().post("/v1/events?wait=true", new String(EventJson.write(event), UTF_8));
  }

  private double load(Stream<Event> events, String batch) {
    var start = new AtomicLong();
    site.fill(events, batch, () -> start.set(System.nanoTime()));
    site.awaitShown();
    return Report.secondsSince(start.get());
  }

  /** Until both stores show all of it. */
  private double seconds(Runnable order) {
    long start = System.nanoTime();
    order.run();
    site.awaitShown();
    return Report.secondsSince(start);
  }
}
