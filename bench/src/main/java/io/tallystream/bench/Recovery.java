package io.tallystream.bench;

import io.tallystream.core.Event;
import java.util.List;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.FlushMode;

/** How long it takes to get a store, or the processors' state, back from the facts. */
final class Recovery {
  private Recovery() {}

  /** Gives the seconds. */
  static double rebuildRedis(Site site) {
    try (Jedis redis = site.connect()) {
      redis.flushAll(FlushMode.ASYNC);
    }
    long start = System.nanoTime();
    site.awaitShown(List.of(site.redisStore()));
    double seconds = Report.secondsSince(start);
    Report.line("  refill of Redis after FLUSHALL", "%.1f s", seconds);
    return seconds;
  }

  /** From the kill until an event published after it shows in both stores. */
  static void restart(Site site, Launched running) {
    running.kill();
    long start = System.nanoTime();
    site.fill(Stream.of(Event.like("after", "restart")), () -> {});
    try (Launched restarted = site.run()) {
      site.awaitShown();
      Report.line(
          "restart after kill -9",
          "%.1f s (peak memory %s)",
          Report.secondsSince(start),
          restarted.peakMemory());
    }
  }
}
