package io.tallystream.app.http;

import io.tallystream.query.Tallies;
import io.tallystream.query.activity.Activity;
import io.tallystream.query.items.By;
import io.tallystream.query.items.Tops;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code GET /v1/days}: where in time the data lies. */
record DayRoutes(Tallies tallies) {
  private record LastDay(@Nullable LocalDate last) {}

  private record Ends(@Nullable LocalDate first, @Nullable LocalDate last) {
    static Ends of(Optional<LocalDate> first, Optional<LocalDate> last) {
      return new Ends(first.orElse(null), last.orElse(null));
    }
  }

  List<Route> routes() {
    return List.of(Route.read("/v1/days", this::days, "by", "tag", "track"));
  }

  private Object days(Parameters given) {
    if (Stream.of("by", "tag", "track").noneMatch(given::has)) {
      return new LastDay(
          Stream.concat(tallies.items().lastDay().stream(), tallies.activity().lastDay().stream())
              .max(Comparator.naturalOrder())
              .orElse(null));
    }
    boolean ofUsers = given.required("by").equals("active");
    if (given.has(ofUsers ? "tag" : "track")) {
      throw new Problem(400, "track goes with by=active, and tag with a measure");
    } else if (ofUsers) {
      Activity users =
          given.text("track").map(tallies.activity()::track).orElse(tallies.activity());
      return Ends.of(users.firstDay(), users.lastDay());
    }
    var by = new By(given.required("by"));
    Tops tops = tallies.items().tagged(given.text("tag").orElse(null));
    return Ends.of(tops.firstDay(by), tops.lastDay(by));
  }
}
