package io.tallystream.app.http;

import io.tallystream.query.StoreUnavailableException;
import io.tallystream.query.items.Extra;
import io.tallystream.query.items.FeedItem;
import io.tallystream.query.items.ItemCounts;
import io.tallystream.query.items.Items;
import io.tallystream.query.items.MeasuredItem;
import io.tallystream.query.items.NamedMeasure;
import io.tallystream.sink.StaleFeeds;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code GET /v1/items}. A node that has no MySQL to fall back on has no stale feeds. */
record FeedRoutes(Items items, Optional<StaleFeeds> staleFeeds) {
  private enum Stale {
    OK
  }

  List<Route> routes() {
    return List.of(Route.get("/v1/items", this::feed, "item", "user", "with", "stale"));
  }

  private void feed(Exchange exchange) {
    Parameters given = exchange.parameters();
    String user = given.text("user").orElse(null);
    List<String> ids = given.all("item");
    Set<Extra> with = given.choices("with", Extra.class, NamedMeasure.values());
    Set<NamedMeasure> measures = given.choices("with", NamedMeasure.class, Extra.values());
    boolean staleIsOk = given.choice("stale", Stale.class).isPresent();
    if (staleIsOk && staleFeeds.isPresent()) {
      exchange.later(
          staleFeeds.get().feed(user, ids, with, measures),
          feed -> exchange.reply(Map.of("items", feed.stream().map(FeedRoutes::marked).toList())));
      return;
    }
    try {
      List<MeasuredItem> feed = items.feed(user, ids, with, measures);
      exchange.reply(Map.of("items", feed.stream().map(FeedRoutes::flattened).toList()));
    } catch (StoreUnavailableException e) {
      throw staleIsOk
          ? new Problem(503, e.getMessage() + ". For stale=ok, this node needs the setting mysql")
          : e;
    }
  }

  private static Map<String, @Nullable Object> marked(StaleFeeds.Entry entry) {
    Map<String, @Nullable Object> json = flattened(entry.measured());
    if (entry.stale()) {
      json.put("stale", true);
    }
    return json;
  }

  /** Leaves out what was not asked for. */
  private static Map<String, @Nullable Object> flattened(MeasuredItem measured) {
    FeedItem item = measured.item();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    ItemCounts counts = item.counts();
    json.put("item", counts.item());
    json.put("likes", counts.likes());
    json.put("favorites", counts.favorites());
    json.put("views", counts.views());
    json.put("viewers", counts.viewers());
    json.put("liked", item.liked());
    json.put("favorited", item.favorited());
    json.put("reactions", item.reactions());
    json.put("reacted", item.reacted());
    json.put("likers", item.likers());
    json.put("messages", item.messages());
    measured.sums().forEach((kind, sums) -> json.put(kind.name().toLowerCase(Locale.ROOT), sums));
    json.put("votes", measured.votes()); // In place of their bare sums.
    json.put("voted", measured.voted());
    json.values().removeIf(Objects::isNull);
    FeedItem.Description about = item.about();
    if (about != null) {
      json.put("hidden", about.hidden());
      json.put("owner", about.owner());
      json.put("tags", about.tags());
    }
    return json;
  }
}
