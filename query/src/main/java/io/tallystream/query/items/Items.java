package io.tallystream.query.items;

import io.tallystream.core.Kind;
import io.tallystream.core.Measure;
import io.tallystream.query.Days;
import io.tallystream.query.Paging;
import io.tallystream.query.Tallies;
import io.tallystream.query.internal.Command;
import io.tallystream.query.internal.Entry;
import io.tallystream.query.internal.Ids;
import io.tallystream.query.internal.Pages;
import io.tallystream.query.internal.Reply;
import io.tallystream.query.internal.ShardKeys;
import io.tallystream.query.internal.Shards;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Items' counts, and tops. A top has no zeros, and its ties run by id in descending byte order. */
public final class Items {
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
    return read(
        items,
        (keys, item) -> List.of(totals(keys, item)),
        (item, replies) -> counts(item, replies.get(0)));
  }

  /** Up to 200 items as {@code user} sees them, in the order asked and in one round trip. */
  public List<ItemState> seenBy(String user, List<String> items) {
    Ids.checkUser(user);
    return read(
        items,
        (keys, item) ->
            List.of(
                totals(keys, item),
                Command.of("SISMEMBER", keys.reactors(Kind.LIKE, item), user),
                Command.of("SISMEMBER", keys.reactors(Kind.FAVORITE, item), user)),
        (item, replies) -> {
          ItemCounts counts = counts(item, replies.get(0));
          return new ItemState(
              item,
              counts.likes(),
              counts.favorites(),
              counts.views(),
              counts.viewers(),
              replies.get(1).number() == 1,
              replies.get(2).number() == 1);
        });
  }

  /** The top {@code limit} items of all time; at most 1,000. */
  public List<Ranked> top(Measure by, int limit) {
    return top(keys -> keys.top(by), Paging.first(limit));
  }

  /** The top items over these days. A standing like counts on the day of its latest event. */
  public List<Ranked> top(Measure by, Days days, int limit) {
    Paging first = Paging.first(limit);
    if (days.from().equals(days.to())) {
      return top(keys -> keys.top(by, days.from()), first);
    }
    return shards.read(reading -> new RangeTop(reading, limit).find(by, days)).stream()
        .map(Items::ranked)
        .toList();
  }

  private List<Ranked> top(Function<ShardKeys, String> key, Paging first) {
    return shards
        .read(reading -> Pages.page(reading, reading.shards(), key, first, Items::ranked))
        .entries();
  }

  private <T> List<T> read(
      List<String> items,
      BiFunction<ShardKeys, String, List<Command>> commands,
      BiFunction<String, List<Reply>, T> shown) {
    Ids.checkSubjects("item", items);
    Map<String, List<Reply>> replies = shards.read(reading -> reading.bySubject(items, commands));
    return items.stream()
        .map(item -> shown.apply(item, Objects.requireNonNull(replies.get(item))))
        .toList();
  }

  private static Command totals(ShardKeys keys, String item) {
    return Command.of("HMGET", keys.item(item), "likes", "favorites", "views", "viewers");
  }

  private static ItemCounts counts(String item, Reply totals) {
    return new ItemCounts(
        item,
        totals.get(0).number(),
        totals.get(1).number(),
        totals.get(2).number(),
        totals.get(3).number());
  }

  private static Ranked ranked(Entry entry) {
    return new Ranked(entry.id(), entry.score());
  }
}
