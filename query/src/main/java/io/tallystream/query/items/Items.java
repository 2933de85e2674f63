package io.tallystream.query.items;

import static io.tallystream.core.Measure.FAVORITES;
import static io.tallystream.core.Measure.LIKES;
import static io.tallystream.core.Measure.VIEWS;

import io.tallystream.core.Measure;
import io.tallystream.query.Days;
import io.tallystream.query.Hours;
import io.tallystream.query.Tallies;
import io.tallystream.query.internal.Chunks;
import io.tallystream.query.internal.Command;
import io.tallystream.query.internal.Ids;
import io.tallystream.query.internal.Reading;
import io.tallystream.query.internal.Reply;
import io.tallystream.query.internal.ShardKeys;
import io.tallystream.query.internal.Shards;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Items' counts, and tops. A top has only sums above 0 and no hidden items, and its ties run by id
 * in descending byte order.
 */
public final class Items {
  private static final int MAX_TAGS = 50;

  private final Shards shards;

  /** Not part of the supported API: use {@link Tallies#items}. */
  public Items(Shards shards) {
    this.shards = shards;
  }

  /** One item's counts. */
  public ItemCounts counts(String item) {
    return counts(List.of(item)).get(0);
  }

  /** The counts of up to 200 items, in the order asked and in one round trip. */
  public List<ItemCounts> counts(List<String> items) {
    return feed(null, items, Set.of()).stream().map(FeedItem::counts).toList();
  }

  /** Up to 200 items as {@code user} sees them, in the order asked and in one round trip. */
  public List<ItemState> seenBy(String user, List<String> items) {
    return feed(user, items, Set.of()).stream().map(Items::state).toList();
  }

  /**
   * Up to 200 items with any extras, in the order asked and in one round trip.
   *
   * @param user who is looking, or null
   */
  public List<FeedItem> feed(@Nullable String user, List<String> items, Set<Extra> with) {
    return feed(user, items, with, Set.of()).stream().map(MeasuredItem::item).toList();
  }

  /** The same with these kinds of named measure, in the same round trip. */
  public List<MeasuredItem> feed(
      @Nullable String user, List<String> items, Set<Extra> with, Set<NamedMeasure> measures) {
    if (user != null) {
      Ids.checkUser(user);
    }
    Ids.checkSubjects("item", items);
    var question = new FeedQuestion(user, with, List.copyOf(measures));
    return shards.read(reading -> question.ask(reading, items));
  }

  /**
   * The item's counts on each of these days, also while it is hidden.
   *
   * @throws io.tallystream.query.ForgottenException if the first of them is no longer kept
   */
  public List<DayCounts> series(String item, Days days) {
    Iterator<Long> sums =
        daily(item, Stream.of(LIKES, FAVORITES, VIEWS).map(By::of).toList(), days);
    return days.toList().stream()
        .map(day -> new DayCounts(day, sums.next(), sums.next(), sums.next()))
        .toList();
  }

  /** The same for any one measure. */
  public List<DaySum> series(String item, By by, Days days) {
    Iterator<Long> sums = daily(item, List.of(by), days);
    return days.toList().stream().map(day -> new DaySum(day, sums.next())).toList();
  }

  /** The totals of up to 200 owners, in the order asked and in one round trip. */
  public List<OwnerCounts> owners(List<String> owners) {
    return new Owners(shards).totals(owners, Set.of()).stream().map(MeasuredOwner::counts).toList();
  }

  /** The top {@code limit} items of all time; at most 1,000. */
  public List<Ranked> top(Measure by, int limit) {
    return tops().top(by, limit);
  }

  /**
   * The top items over these days. A standing like counts on the day of its latest event.
   *
   * @throws io.tallystream.query.ForgottenException if the first of them is no longer kept
   */
  public List<Ranked> top(Measure by, Days days, int limit) {
    return tops().top(by, days, limit);
  }

  /**
   * The top items over these hours.
   *
   * @throws io.tallystream.query.ForgottenException if the first of them is no longer kept
   */
  public List<Ranked> top(Measure by, Hours hours, int limit) {
    return tops().top(by, hours, limit);
  }

  /** The tops of all items, by any measure. */
  public Tops tops() {
    return new Tops(shards, null);
  }

  /** The tops of only the items with this tag, or with null of all items. */
  public Tops tagged(@Nullable String tag) {
    return tag == null ? tops() : taggedAny(List.of(tag));
  }

  /** The tops of the items with any of up to 50 tags, each item once. No tags give empty tops. */
  public Tops taggedAny(List<String> tags) {
    Ids.checkHowMany("tag", tags, MAX_TAGS);
    tags.forEach(tag -> Ids.checkName("tag", tag));
    return new Tops(shards, tags.stream().distinct().toList());
  }

  /** The last day up to today whose top is not empty. The longer ago it is, the more it costs. */
  public Optional<LocalDate> lastDay() {
    List<Tops.Board> boards =
        Stream.of(Measure.values()).flatMap(by -> tops().boards(By.of(by)).stream()).toList();
    return shards.read(reading -> Spans.lastDay(reading, boards));
  }

  private static ItemState state(FeedItem item) {
    ItemCounts counts = item.counts();
    return new ItemState(
        counts.item(),
        counts.likes(),
        counts.favorites(),
        counts.views(),
        counts.viewers(),
        Objects.requireNonNull(item.liked()),
        Objects.requireNonNull(item.favorited()));
  }

  /** For each day, the sum of each measure. */
  private Iterator<Long> daily(String item, List<By> measures, Days days) {
    Ids.checkSubject("item", item);
    List<Reply> scores = shards.read(reading -> scores(reading, item, measures, days));
    return Chunks.of(scores, 2).stream()
        .map(pair -> pair.get(pair.get(0).isNil() ? 1 : 0).number())
        .iterator();
  }

  /** Each sum is among the listed or the hidden items or, while a hide moves it, among both. */
  private static List<Reply> scores(Reading reading, String item, List<By> measures, Days days) {
    int shard = reading.layout().shardOf(item);
    ShardKeys keys = reading.keys(shard);
    List<Command> lookups = new ArrayList<>();
    for (LocalDate day : days.toList()) {
      for (By by : measures) {
        lookups.add(Command.of("ZSCORE", keys.top(by.label(), day.toString()), item));
        lookups.add(Command.of("ZSCORE", keys.hiddenTop(by.label(), day.toString()), item));
      }
    }
    List<Reply> scores = reading.onShard(shard, lookups);
    RangeChecks.checkDays(reading, List.of(shard), days.from());
    return scores;
  }
}
