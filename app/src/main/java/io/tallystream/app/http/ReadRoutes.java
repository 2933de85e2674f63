package io.tallystream.app.http;

import io.tallystream.query.Tallies;
import io.tallystream.sink.StaleFeeds;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The reads: each turns parameters into one call of {@link Tallies}, and names the result. */
public final class ReadRoutes {
  private final Tallies tallies;
  private final Optional<StaleFeeds> staleFeeds;

  public ReadRoutes(Tallies tallies, Optional<StaleFeeds> staleFeeds) {
    this.staleFeeds = staleFeeds;
    this.tallies = tallies;
  }

  public List<Route> routes() {
    return Stream.of(
            new FeedRoutes(tallies.items(), staleFeeds).routes(),
            new ItemRoutes(tallies).routes(),
            new RankingRoutes(tallies).routes(),
            new UserRoutes(tallies).routes(),
            new ActivityRoutes(tallies.activity()).routes(),
            new MessageRoutes(tallies.messages()).routes(),
            new DayRoutes(tallies).routes())
        .flatMap(List::stream)
        .toList();
  }
}
