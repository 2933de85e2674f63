package io.tallystream.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import redis.clients.jedis.Jedis;

/**
 * The one call behind each screen, over HTTP, and how long a change to an old item holds up other
 * events. All goes through Kafka, but for the million items, whose hours go straight into Redis.
 */
final class Screens {
  private static final int CHANNELS = 1_000;

  private static final int DAYS = 3_653;
  private static final String OLD_ITEM = "classic";

  private final Site site;
  private final Stopwatch watch;
  private final Instant now = Instant.now().truncatedTo(ChronoUnit.HOURS);
  private final SplittableRandom random = new SplittableRandom(6);
  private int probes;

  private Screens(Site site, Jedis redis) {
    this.site = site;
    watch = new Stopwatch(site, redis);
  }

  @SuppressWarnings("try") // The node only has to run.
  static void run() throws IOException {
    try (var site = new Site(Build.THIS);
        Jedis redis = site.connect();
        Launched node = site.run()) {
      var screens = new Screens(site, redis);
      site.fill(screens.events().stream(), () -> {});
      site.awaitShown();
      screens.watch.ask(
          "inbox of 1,000 channels", "/v1/inbox?user=member", "/total", 3L * CHANNELS);
      screens.holdUp("a like of another item", Event.like("fan", "other"));
      List<String> tags = List.of("a", "b", "c", "d", "e", "f", "g", "h");
      screens.holdUp("describing 10 years, 8 tags", Event.describe(OLD_ITEM, "author", tags));
      screens.holdUp("hiding them", Event.hide(OLD_ITEM));
      var tops = new HourlyTops(site, redis);
      tops.ask("skewed, all million tagged", 1, rank -> 1 + 200_000 / rank);
      tops.ask("flat, 1 in 20 tagged", 20, rank -> 1 + rank % 3);
    }
  }

  private List<Event> events() {
    List<Event> events = new ArrayList<>();
    for (int channel = 0; channel < CHANNELS; channel++) {
      events.add(Event.join("member", "room-" + channel).at(now.minus(Duration.ofDays(1))));
      for (String user : List.of("ann", "member", "bob", "cy")) {
        events.add(
            Event.message(user, "room-" + channel, "See you at the usual place at eight?")
                .withId(Workload.uuid(random))
                .at(now.minusSeconds(random.nextInt(80_000))));
      }
    }
    for (int day = 0; day < DAYS; day++) {
      Instant time = now.minus(Duration.ofDays(day));
      events.add(Event.view(null, OLD_ITEM).withId("v" + day).at(time));
      events.add(Event.like("user-" + day, OLD_ITEM).at(time));
    }
    return events;
  }

  /** Likes an item in the old one's shard, one like after another, until the change is through. */
  private void holdUp(String name, Event change) {
    watch.watchRedis();
    post(change);
    CompletableFuture<Void> through = CompletableFuture.runAsync(site::awaitShown);
    double longest = 0;
    for (int sent = 0; sent < 5 || !through.isDone(); sent++) {
      longest = Math.max(longest, probe());
    }
    through.join();
    Report.line(
        "longest wait behind " + name,
        "%.0f ms; slowest Redis command %.1f ms",
        longest * 1e3,
        watch.slowestMillis());
  }

  private double probe() {
    String item;
    do {
      item = "probe-" + probes++;
    } while (Site.LAYOUT.shardOf(item) != Site.LAYOUT.shardOf(OLD_ITEM));
    long start = System.nanoTime();
    post(Event.like("prober", item));
    while (site.api().read("/v1/items?item=" + item).at("/items/0/likes").asLong() == 0) {
      if (Report.secondsSince(start) > 60) {
        throw new AssertionError("the like of " + item + " never showed");
      }
      LockSupport.parkNanos(10_000_000);
    }
    return Report.secondsSince(start);
  }

  private void post(Event event) {
    var reply = site.api().post("/v1/events", new String(EventJson.write(event), UTF_8));
    if (reply.status() != 202) {
      throw new AssertionError(reply);
    }
  }
}
