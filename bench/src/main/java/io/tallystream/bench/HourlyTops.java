package io.tallystream.bench;

import io.tallystream.core.Measure;
import io.tallystream.core.Namespace;
import io.tallystream.query.Hours;
import io.tallystream.query.internal.ShardKeys;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import redis.clients.jedis.Jedis;

/** Times the 24-hour top of a tag, on a million items whose hours go straight into Redis. */
final class HourlyTops {
  private static final int ITEMS = 1_000_000;
  private static final int HOURS = 24;

  private final Site site;
  private final Jedis redis;
  private final Stopwatch watch;
  private final SplittableRandom random = new SplittableRandom(6);

  HourlyTops(Site site, Jedis redis) {
    this.site = site;
    this.redis = redis;
    watch = new Stopwatch(site, redis);
  }

  /** Gives the seconds for 50,000 items whose views follow Zipf's law. */
  static double ofSkewedItems(Site site) {
    try (Jedis redis = site.connect()) {
      return new HourlyTops(site, redis)
          .ask("skewed, 1 in 20 tagged", 20, rank -> 1 + 200_000 / rank);
    }
  }

  /** Every so many items have the tag, and each view falls in a random hour. Gives the seconds. */
  double ask(String shape, int every, IntUnaryOperator viewsOfRank) {
    String tag = "top-" + random.nextInt(1_000_000);
    Instant now = Instant.now().truncatedTo(ChronoUnit.HOURS);
    List<String> hours =
        new Hours(HOURS, now)
            .toList().stream().map(hour -> hour.toString().substring(0, 13)).toList();
    long most = 0;
    Map<String, Map<String, Double>> sets = new HashMap<>();
    for (int rank = every; rank <= ITEMS; rank += every) {
      String item = "item-" + rank;
      var keys = new ShardKeys(Namespace.DEFAULT, site.layout().shardOf(item));
      int views = viewsOfRank.applyAsInt(rank);
      most = Math.max(most, views);
      for (int view = 0; view < views; view++) {
        String key = keys.tagTop(Measure.VIEWS.label(), hours.get(random.nextInt(HOURS)), tag);
        sets.computeIfAbsent(key, any -> new HashMap<>()).merge(item, 1.0, Double::sum);
      }
    }
    sets.forEach(redis::zadd);
    String target = "/v1/top?by=views&hours=%d&until=%s&tag=%s".formatted(HOURS, now, tag);
    return watch.ask("24-hour top of a tag, " + shape, target, "/items/0/count", most);
  }
}
