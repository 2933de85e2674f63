package io.tallystream.query.items;

import io.tallystream.core.Measure;
import io.tallystream.query.Days;
import io.tallystream.query.Hours;
import io.tallystream.query.Paging;
import io.tallystream.query.internal.Entry;
import io.tallystream.query.internal.Reading;
import io.tallystream.query.internal.ShardKeys;
import io.tallystream.query.internal.Shards;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The tops of all items, or of those with certain tags. A top has only sums above 0 and no hidden
 * items, its ties run by id in descending byte order, and its {@code limit} is at most 1,000.
 */
public final class Tops {
  private static final DateTimeFormatter HOUR =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final Shards shards;
  private final @Nullable List<String> tags;

  /** With null, those of all items. */
  Tops(Shards shards, @Nullable List<String> tags) {
    this.shards = shards;
    this.tags = tags;
  }

  /** The top items of all time. */
  public List<Ranked> top(Measure by, int limit) {
    return top(By.of(by), limit);
  }

  /** The same by any measure. */
  public List<Ranked> top(By by, int limit) {
    return top(by, List.of(ShardKeys.ALL_TIME), limit, reading -> {});
  }

  /**
   * The top items over these days.
   *
   * @throws io.tallystream.query.ForgottenException if the first of them is no longer kept
   */
  public List<Ranked> top(Measure by, Days days, int limit) {
    return top(By.of(by), days, limit);
  }

  /** The same by any measure. */
  public List<Ranked> top(By by, Days days, int limit) {
    List<String> spans = days.toList().stream().map(LocalDate::toString).toList();
    return top(
        by, spans, limit, reading -> RangeChecks.checkDays(reading, reading.shards(), days.from()));
  }

  /**
   * The top items over these hours.
   *
   * @throws io.tallystream.query.ForgottenException if the first of them is no longer kept
   */
  public List<Ranked> top(Measure by, Hours hours, int limit) {
    return top(By.of(by), hours, limit);
  }

  /** The same by any measure. */
  public List<Ranked> top(By by, Hours hours, int limit) {
    List<Instant> starts = hours.toList();
    List<String> spans = starts.stream().map(HOUR::format).toList();
    return top(by, spans, limit, reading -> RangeChecks.checkHours(reading, by, starts.get(0)));
  }

  /** The first day on which an item has a sum. It searches from 1980, a hundred days at a time. */
  public Optional<LocalDate> firstDay(By by) {
    return shards.read(reading -> Spans.firstDay(reading, boards(by)));
  }

  /** The last such day up to today. The longer ago it is, the more it costs. */
  public Optional<LocalDate> lastDay(By by) {
    return shards.read(reading -> Spans.lastDay(reading, boards(by)));
  }

  private List<Ranked> top(By by, List<String> spans, int limit, Consumer<Reading> check) {
    Paging first = Paging.first(limit);
    List<Board> boards = boards(by);
    return shards.read(
        reading -> {
          List<Entry> top =
              spans.size() == 1
                  ? UnionTop.find(
                      reading,
                      boards.stream().map(board -> board.in(spans.get(0))).toList(),
                      first.limit())
                  : new RangeTop(reading, limit).find(spans, boards);
          check.accept(reading);
          return ranked(top);
        });
  }

  static List<Ranked> ranked(List<Entry> top) {
    return top.stream().map(entry -> new Ranked(entry.id(), entry.score())).toList();
  }

  List<Board> boards(By by) {
    if (tags == null) {
      return List.of((keys, span) -> keys.top(by.label(), span));
    }
    return tags.stream()
        .<Board>map(tag -> (keys, span) -> keys.tagTop(by.label(), span, tag))
        .toList();
  }

  /** The sorted sets of one measure, of all items or of one tag: one for each shard and span. */
  interface Board extends BiFunction<ShardKeys, String, String> {
    default Function<ShardKeys, String> in(String span) {
      return keys -> apply(keys, span);
    }
  }
}
