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
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Active users. A user is active on each day, in the namespace's zone, on which they logged in or,
 * on a {@link #track}, checked in.
 */
public final class Activity {
  /** The most cohorts in one {@link #retention}, whose answer grows with their square. */
  public static final int MAX_COHORTS = 1_100;

  private final Shards shards;
  private final String track;

  /** Not part of the supported API: use {@link Tallies#activity}. */
  public Activity(Shards shards) {
    this(shards, "");
  }

  private Activity(Shards shards, String track) {
    this.shards = shards;
    this.track = track;
  }

  /** The same reads of the check-ins on one track, in place of logins. */
  public Activity track(String name) {
    Ids.checkName("track", name);
    return new Activity(shards, name);
  }

  /** Today, in the namespace's zone. */
  public LocalDate today() {
    return read(reading -> LocalDate.now(reading.layout().zone()));
  }

  /** The first day on which anybody was active. */
  public Optional<LocalDate> firstDay() {
    return daysWithUsers().min(Comparator.naturalOrder()).map(LocalDate::parse);
  }

  /** The last day on which anybody was active. */
  public Optional<LocalDate> lastDay() {
    return daysWithUsers().max(Comparator.naturalOrder()).map(LocalDate::parse);
  }

  private Stream<String> daysWithUsers() {
    return read(
            reading ->
                reading.onEveryShard(keys -> List.of(Command.of("HKEYS", keys.activeByDay()))))
        .stream()
        .flatMap(shard -> shard.get(0).texts().stream());
  }

  /** How many users were active on any, or on all, of these days. */
  public long count(Days days, Match match) {
    List<LocalDate> all = days.toList();
    return read(
        reading ->
            Census.take(reading, all).stream()
                .mapToLong(census -> count(reading, census, all, match))
                .sum());
  }

  /** The users that {@link #count} counts. */
  public ActiveUsers users(Days days, Match match, Paging paging) {
    return read(reading -> Roster.page(reading, days.toList(), match, paging));
  }

  /** Active and new users in each whole period that the range touches. */
  public List<PeriodCounts> series(Days days, Period period) {
    List<List<LocalDate>> periods = period.covering(days);
    return read(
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
    return read(reading -> Retention.of(reading, periods));
  }

  /** The user's streak as of today. */
  public Streak streak(String user) {
    Ids.checkUser(user);
    return read(reading -> streak(reading, user, LocalDate.now(reading.layout().zone())));
  }

  /** The user's streak as it stood at the end of the day {@code on}. */
  public Streak streak(String user, LocalDate on) {
    Ids.checkUser(user);
    return read(reading -> streak(reading, user, on));
  }

  /** Those of these days on which the user was active, in order. */
  public List<LocalDate> calendar(String user, Days days) {
    Ids.checkUser(user);
    return read(reading -> activeDays(reading, user, days.from(), days.to()));
  }

  private <T> T read(Function<Reading, T> work) {
    return shards.read(reading -> work.apply(reading.track(track)));
  }

  private static Streak streak(Reading reading, String user, LocalDate on) {
    return Streak.of(activeDays(reading, user, LocalDate.MIN, on), on);
  }

  private static List<LocalDate> activeDays(
      Reading reading, String user, LocalDate from, LocalDate to) {
    int shard = reading.layout().shardOf(user);
    ShardKeys keys = reading.keys(shard);
    List<Reply> known =
        reading.onShard(
            shard,
            List.of(
                Command.of("HGET", keys.userNumbers(user), user),
                Command.of("HKEYS", keys.activeByDay())));
    if (known.get(0).isNil()) {
      return List.of();
    }
    long block = known.get(0).number() / ShardKeys.BLOCK_USERS;
    String bit = Long.toString(known.get(0).number() % ShardKeys.BLOCK_USERS);
    List<LocalDate> days =
        known.get(1).list().stream()
            .map(day -> LocalDate.parse(day.text()))
            .filter(day -> !day.isBefore(from) && !day.isAfter(to))
            .sorted()
            .toList();
    List<Reply> bits =
        reading.onShard(
            shard,
            days.stream().map(day -> Command.of("GETBIT", keys.active(day, block), bit)).toList());
    return IntStream.range(0, days.size())
        .filter(i -> bits.get(i).number() == 1)
        .mapToObj(days::get)
        .toList();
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
