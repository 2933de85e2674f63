package io.tallystream.query.items;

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
  static Optional<LocalDate> lastDay(Reading reading, List<Tops.Board> boards) {
    return search(reading, boards, Comparator.reverseOrder());
  }

  static Optional<LocalDate> firstDay(Reading reading, List<Tops.Board> boards) {
    return search(reading, boards, Comparator.naturalOrder());
  }

  private static Optional<LocalDate> search(
      Reading reading, List<Tops.Board> boards, Comparator<LocalDate> order) {
    List<Tops.Board> counted = boards.stream().filter(board -> counted(reading, board)).toList();
    LocalDate tomorrow = LocalDate.now(reading.layout().zone()).plusDays(1);
    for (var step :
        Chunks.of(FIRST_DAY.datesUntil(tomorrow).sorted(order).toList(), DAYS_PER_STEP)) {
      List<String> days = step.stream().map(LocalDate::toString).toList();
      List<LocalDate> found = new ArrayList<>();
      for (Tops.Board board : counted) {
        List<List<Entry>> present = present(reading, days, board);
        for (int shard : reading.shards()) {
          ShardKeys keys = reading.keys(shard);
          List<String> sets = present.get(shard).stream().map(Entry::id).toList();
          step.stream()
              .filter(day -> !sets.isEmpty() && sets.contains(board.apply(keys, day.toString())))
              .forEach(found::add);
        }
      }
      if (!found.isEmpty()) {
        return found.stream().min(order);
      }
    }
    return Optional.empty();
  }

  private static boolean counted(Reading reading, Tops.Board board) {
    return reading
        .onEveryShard(keys -> List.of(Command.of("EXISTS", board.apply(keys, ShardKeys.ALL_TIME))))
        .stream()
        .anyMatch(shard -> shard.get(0).number() == 1);
  }
}
