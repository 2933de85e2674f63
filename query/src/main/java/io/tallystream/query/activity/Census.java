package io.tallystream.query.activity;

import io.tallystream.query.internal.Chunks;
import io.tallystream.query.internal.Command;
import io.tallystream.query.internal.Reading;
import io.tallystream.query.internal.Reply;
import io.tallystream.query.internal.ShardKeys;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What one shard has on some days. It spares a read the bitmaps of days on which nobody came.
 *
 * @param blocks how many bitmaps a day can have
 * @param active users by day, without zeros
 * @param first new users by day, without zeros
 */
record Census(
    int shard,
    ShardKeys keys,
    long blocks,
    Map<LocalDate, Long> active,
    Map<LocalDate, Long> first) {
  private static final int DAYS_PER_CALL = 500;

  /** One for each shard. */
  static List<Census> take(Reading reading, List<LocalDate> days) {
    List<Reply> users =
        reading.onEveryShard(keys -> List.of(Command.of("HGET", keys.users(), "count")));
    List<Census> all = new ArrayList<>();
    for (int shard : reading.shards()) {
      long blocks =
          (users.get(shard).get(0).number() + ShardKeys.BLOCK_USERS - 1) / ShardKeys.BLOCK_USERS;
      all.add(new Census(shard, reading.keys(shard), blocks, new HashMap<>(), new HashMap<>()));
    }
    for (List<LocalDate> step : Chunks.of(days, DAYS_PER_CALL)) {
      List<String> fields = step.stream().map(LocalDate::toString).toList();
      List<Reply> replies =
          reading.onEveryShard(
              keys ->
                  List.of(
                      new Command("HMGET", keys.activeByDay(), fields),
                      new Command("HMGET", keys.firstActiveByDay(), fields)));
      for (Census census : all) {
        note(step, replies.get(census.shard).get(0), census.active);
        note(step, replies.get(census.shard).get(1), census.first);
      }
    }
    return all;
  }

  private static void note(List<LocalDate> days, Reply counts, Map<LocalDate, Long> into) {
    for (int i = 0; i < days.size(); i++) {
      if (!counts.get(i).isNil()) {
        into.put(days.get(i), counts.get(i).number());
      }
    }
  }

  /** The days whose bitmaps decide who matches; none if nobody can. */
  List<LocalDate> deciding(List<LocalDate> days, Match match) {
    List<LocalDate> busy = days.stream().filter(active::containsKey).toList();
    return match == Match.ALL && busy.size() < days.size() ? List.of() : busy;
  }

  List<String> activeKeys(List<LocalDate> days, Match match, long block) {
    return deciding(days, match).stream().map(day -> keys.active(day, block)).toList();
  }

  List<String> firstKeys(List<LocalDate> days, long block) {
    return days.stream()
        .filter(first::containsKey)
        .map(day -> keys.firstActive(day, block))
        .toList();
  }
}
