package io.tallystream.app.http;

import io.tallystream.core.Kind;
import io.tallystream.query.Page;
import io.tallystream.query.Paging;
import io.tallystream.query.Tallies;
import io.tallystream.query.TimedItem;
import io.tallystream.query.items.MeasuredOwner;
import io.tallystream.query.items.NamedMeasure;
import io.tallystream.query.items.OwnerCounts;
import io.tallystream.query.reactions.Reactions;
import io.tallystream.query.reactions.TimedUser;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The reads about items: their owners' counts, who reacted to them, and histories. */
record ItemRoutes(Tallies tallies) {
  private enum History {
    LIKE,
    FAVORITE,
    VIEW
  }

  private record UserPage(List<TimedUser> users, long total, @Nullable String next) {}

  private record ItemPage(List<TimedItem> items, long total, @Nullable String next) {}

  List<Route> routes() {
    return List.of(
        Route.read("/v1/owners", this::owners, "owner", "with"),
        Route.read(
            "/v1/likers", this::likers, "item", "kind", "reaction", "among", "limit", "cursor"),
        Route.read("/v1/history", this::history, "user", "kind", "reaction", "limit", "cursor"));
  }

  private Object owners(Parameters given) {
    List<MeasuredOwner> owners =
        tallies.owners().totals(given.all("owner"), given.choices("with", NamedMeasure.class));
    return Map.of("owners", owners.stream().map(ItemRoutes::flattened).toList());
  }

  private Object likers(Parameters given) {
    given.refuseBoth("kind", "reaction");
    Kind kind = given.choice("kind", Kind.class).orElse(Kind.LIKE);
    String item = given.required("item");
    Optional<String> reaction = given.text("reaction");
    Reactions reactions = tallies.reactions();
    Paging paging = given.paging();
    Page<TimedUser> page;
    if (given.mentions("among")) {
      List<String> among = given.all("among");
      page =
          reaction.isPresent()
              ? reactions.usersAmong(reaction.get(), item, among, paging)
              : reactions.usersAmong(kind, item, among, paging);
    } else {
      page =
          reaction.isPresent()
              ? reactions.users(reaction.get(), item, paging)
              : reactions.users(kind, item, paging);
    }
    return new UserPage(page.entries(), page.total(), page.next());
  }

  private Object history(Parameters given) {
    given.refuseBoth("kind", "reaction");
    String user = given.required("user");
    Optional<String> reaction = given.text("reaction");
    Reactions reactions = tallies.reactions();
    Page<TimedItem> page =
        reaction.isPresent()
            ? reactions.history(reaction.get(), user, given.paging())
            : switch (given.choice("kind", History.class).orElse(History.LIKE)) {
              case LIKE -> reactions.history(Kind.LIKE, user, given.paging());
              case FAVORITE -> reactions.history(Kind.FAVORITE, user, given.paging());
              case VIEW -> tallies.views().history(user, given.paging());
            };
    return new ItemPage(page.entries(), page.total(), page.next());
  }

  private static Map<String, @Nullable Object> flattened(MeasuredOwner owner) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    OwnerCounts counts = owner.counts();
    json.put("owner", counts.owner());
    json.put("items", counts.items());
    json.put("likes", counts.likes());
    json.put("favorites", counts.favorites());
    json.put("views", counts.views());
    owner.sums().forEach((kind, sums) -> json.put(kind.name().toLowerCase(Locale.ROOT), sums));
    return json;
  }
}
