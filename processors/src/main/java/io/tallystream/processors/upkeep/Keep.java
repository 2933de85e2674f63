package io.tallystream.processors.upkeep;

import io.tallystream.facts.Scope;
import io.tallystream.processors.shard.Shard;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.Map;

/** How many days of each scope are kept. What is not listed is kept for good. */
public record Keep(Map<Scope, Integer> days, ZoneId zone) {
  /** Well over the minutes by which an event may be ahead, and by which a node may be late. */
  private static final Duration AHEAD = Duration.ofHours(1);

  /** Where the horizons belong at this moment. */
  public Map<Scope, Instant> horizons(Instant now) {
    Map<Scope, Instant> horizons = new EnumMap<>(Scope.class);
    horizons.put(Scope.HOURS, now.minus(Shard.HOURS_KEPT).truncatedTo(ChronoUnit.HOURS));
    days.forEach(
        (scope, count) -> {
          LocalDate first =
              count == 0
                  ? LocalDate.ofInstant(now.plus(AHEAD), zone).plusDays(1)
                  : LocalDate.ofInstant(now, zone).minusDays(count);
          horizons.put(scope, first.atStartOfDay(zone).toInstant());
        });
    return horizons;
  }
}
