package io.tallystream.query.reactions;

import io.tallystream.core.Kind;
import io.tallystream.query.Page;
import io.tallystream.query.Paging;
import io.tallystream.query.Tallies;
import io.tallystream.query.TimedItem;
import io.tallystream.query.internal.Ids;
import io.tallystream.query.internal.Pages;
import io.tallystream.query.internal.Shards;
import java.util.List;

/** Standing likes and favorites, newest first. */
public final class Reactions {
  private final Shards shards;

  /** Not part of the supported API: use {@link Tallies#reactions}. */
  public Reactions(Shards shards) {
    this.shards = shards;
  }

  /** The users who like, or saved, {@code item}. */
  public Page<TimedUser> users(Kind kind, String item, Paging paging) {
    Ids.checkSubject("item", item);
    return shards.read(
        reading ->
            Pages.page(
                reading,
                List.of(reading.layout().shardOf(item)),
                keys -> keys.reactorsByTime(kind, item),
                paging,
                entry -> new TimedUser(entry.id(), entry.time())));
  }

  /** The items that {@code user} likes, or saved. */
  public Page<TimedItem> history(Kind kind, String user, Paging paging) {
    Ids.checkUser(user);
    return shards.read(
        reading ->
            Pages.page(
                reading,
                reading.shards(),
                keys -> keys.history(kind, user),
                paging,
                entry -> new TimedItem(entry.id(), entry.time())));
  }
}
