package io.tallystream.query.activity;

import io.tallystream.query.Days;
import io.tallystream.query.InvalidQueryException;
import io.tallystream.query.Paging;
import io.tallystream.query.Tallies;
import io.tallystream.query.internal.Command;
import io.tallystream.query.internal.Ids;
import io.tallystream.query.internal.Reading;
import io.tallystream.query.internal.Reply;
import io.tallystream.query.internal.ShardKeys;
import io.tallystream.query.internal.Shards;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Active users. A user is active on each day, in the namespace's zone, on which they logged in. */
public final class Activity {
  /** The most cohorts in one {@link #retention}, whose answer grows with their square. */
  public static final int MAX_COHORTS = 1_100;

  private final Shards shards;

  /** Not part of the supported API: use {@link Tallies#activity}. */
  public Activity(Shards shards) {
    this.shards = shards;
  }

  /** Today, in the namespace's zone. */
  public LocalDate today() {
    return shards.read(reading -> LocalDate.now(reading.layout().zone()));
  }

  /** How many users were active on any, or on all, of these days. */
  public long count(Days days, Match match) {
    List<LocalDate> all = days.toList();
    return shards.read(
        reading ->
            Census.take(reading, all).stream()
                .mapToLong(census -> count(reading, census, all, match))
                .sum());
  }

  /** The users that {@link #count} counts. */
  public ActiveUsers users(Days days, Match match, Paging paging) {
    return shards.read(reading -> Roster.page(reading, days.toList(), match, paging));
  }

  /** Active and new users in each whole period that the range touches. */
  public List<PeriodCounts> series(Days days, Period period) {
    List<List<LocalDate>> periods = period.covering(days);
    return shards.read(
        reading -> {
          List<Census> all = Census.take(reading, periods.stream().flatMap(List::stream).toList());
          return periods.stream().map(each -> counts(reading, all, each)).toList();
        });
  }

  /** A cohort for each whole period that the range touches, followed up to the last of them. */
  public List<Cohort> retention(Days days, Period period) {
    List<List<LocalDate>> periods = period.covering(days);
    if (periods.size() > MAX_COHORTS) {
      throw new InvalidQueryException(
          "the range has %d cohorts; the limit is %d, so take a longer period"
              .formatted(periods.size(), MAX_COHORTS));
    }
    return shards.read(reading -> Retention.of(reading, periods));
  }

  /** The user's streak as of today. */
  public Streak streak(String user) {
    Ids.checkUser(user);
    return shards.read(reading -> streak(reading, user, LocalDate.now(reading.layout().zone())));
  }

  /** The user's streak as it stood at the end of the day {@code on}. */
  public Streak streak(String user, LocalDate on) {
    Ids.checkUser(user);
    return shards.read(reading -> streak(reading, user, on));
  }

  private static Streak streak(Reading reading, String user, LocalDate on) {
    int shard = reading.layout().shardOf(user);
    ShardKeys keys = reading.keys(shard);
    List<Reply> known =
        reading.onShard(
            shard,
            List.of(
                Command.of("HGET", keys.userNumbers(user), user),
                Command.of("HKEYS", keys.activeByDay())));
    if (known.get(0).isNil()) {
      return Streak.of(List.of(), on);
    }
    long block = known.get(0).number() / ShardKeys.BLOCK_USERS;
    String bit = Long.toString(known.get(0).number() % ShardKeys.BLOCK_USERS);
    List<LocalDate> days =
        known.get(1).list().stream()
            .map(day -> LocalDate.parse(day.text()))
            .filter(day -> !day.isAfter(on))
            .sorted()
            .toList();
    List<Reply> bits =
        reading.onShard(
            shard,
            days.stream().map(day -> Command.of("GETBIT", keys.active(day, block), bit)).toList());
    return Streak.of(
        IntStream.range(0, days.size())
            .filter(i -> bits.get(i).number() == 1)
            .mapToObj(days::get)
            .toList(),
        on);
  }

  private static PeriodCounts counts(Reading reading, List<Census> all, List<LocalDate> days) {
    long active = 0;
    long first = 0;
    for (Census census : all) {
      active += count(reading, census, days, Match.ANY);
      first += days.stream().mapToLong(day -> census.first().getOrDefault(day, 0L)).sum();
    }
    return new PeriodCounts(days.get(0), active, first);
  }

  private static long count(Reading reading, Census census, List<LocalDate> days, Match match) {
    List<LocalDate> deciding = census.deciding(days, match);
    if (deciding.size() <= 1) {
      return deciding.isEmpty() ? 0 : census.active().getOrDefault(deciding.get(0), 0L);
    }
    List<List<String>> blocks =
        LongStream.range(0, census.blocks())
            .mapToObj(block -> census.activeKeys(deciding, match, block))
            .toList();
    return new Bitmaps(reading, census.shard(), match)
        .counts(blocks).stream().mapToLong(Long::longValue).sum();
  }
}
