package io.tallystream.app.http;

import io.tallystream.query.Tallies;
import java.util.List;
import java.util.stream.Stream;

/** The reads: each turns parameters into one call of {@link Tallies}, and names the result. */
public final class ReadRoutes {
  private final Tallies tallies;

  public ReadRoutes(Tallies tallies) {
    this.tallies = tallies;
  }

  public List<Route> routes() {
    return Stream.of(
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
