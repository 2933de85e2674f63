package io.tallystream.query.items;

import io.tallystream.core.Measure;
import io.tallystream.query.Days;
import io.tallystream.query.internal.Chunks;
import io.tallystream.query.internal.Command;
import io.tallystream.query.internal.Entry;
import io.tallystream.query.internal.Reading;
import io.tallystream.query.internal.Reply;
import io.tallystream.query.internal.Script;
import io.tallystream.query.internal.ShardKeys;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Finds out which days or hours have counts at all. Redis keeps no list of them. */
final class Spans {
  private static final Script PRESENT = Script.loadRead(Spans.class, "present.lua");
  private static final int KEYS_PER_CALL = 1_000;
  private static final int DAYS_PER_STEP = 100;

  /** No event lies before it, in any zone. */
  private static final LocalDate FIRST_DAY = LocalDate.of(1979, 12, 31);

  private Spans() {}

  /** For each shard, those of the spans' sorted sets that exist, each with its highest score. */
  static List<List<Entry>> present(
      Reading reading, List<String> spans, BiFunction<ShardKeys, String, String> key) {
    List<List<Entry>> present = new ArrayList<>();
    reading.shards().forEach(shard -> present.add(new ArrayList<>()));
    for (List<String> step : Chunks.of(spans, KEYS_PER_CALL)) {
      List<Reading.Call> calls = new ArrayList<>();
      for (int shard : reading.shards()) {
        ShardKeys keys = reading.keys(shard);
        List<String> sets = step.stream().map(span -> key.apply(keys, span)).toList();
        calls.add(new Reading.Call(shard, sets, List.of()));
      }
      Iterator<Reply> replies = reading.run(PRESENT, calls).iterator();
      for (Reading.Call call : calls) {
        for (List<Reply> set : Chunks.of(replies.next().list(), 2)) {
          String name = call.keys().get((int) set.get(0).number());
          present.get(call.shard()).add(new Entry(set.get(1).number(), name));
        }
      }
    }
    return present;
  }

  /** Looks back from today, so it takes a step for every hundred days that have passed since. */
  static Optional<LocalDate> lastDay(Reading reading) {
    List<Measure> counted = Stream.of(Measure.values()).filter(by -> counted(reading, by)).toList();
    LocalDate to = LocalDate.now(reading.layout().zone());
    for (; !counted.isEmpty() && !to.isBefore(FIRST_DAY); to = to.minusDays(DAYS_PER_STEP)) {
      List<String> days =
          Days.ending(to, DAYS_PER_STEP).toList().stream().map(LocalDate::toString).toList();
      Optional<LocalDate> last =
          counted.stream()
              .flatMap(
                  by -> present(reading, days, (keys, day) -> keys.top(by.label(), day)).stream())
              .flatMap(List::stream)
              .map(Entry::id)
              .map(key -> LocalDate.parse(key.substring(key.lastIndexOf(':') + 1)))
              .max(Comparator.naturalOrder());
      if (last.isPresent()) {
        return last;
      }
    }
    return Optional.empty();
  }

  private static boolean counted(Reading reading, Measure by) {
    return reading
        .onEveryShard(
            keys -> List.of(Command.of("EXISTS", keys.top(by.label(), ShardKeys.ALL_TIME))))
        .stream()
        .anyMatch(shard -> shard.get(0).number() == 1);
  }
}
