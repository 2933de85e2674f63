package io.tallystream.sink;

import io.tallystream.core.Kind;
import io.tallystream.core.Namespace;
import io.tallystream.core.facts.ChannelTotals;
import io.tallystream.core.facts.Counts;
import io.tallystream.core.facts.DayTotals;
import io.tallystream.core.facts.Fact;
import io.tallystream.core.facts.ItemDay;
import io.tallystream.core.facts.ItemTotals;
import io.tallystream.core.facts.Reaction;
import io.tallystream.testkit.TestServers;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AutoClose;

/** Gives each test a store on a database of its own, and a user's connection to that database. */
class WithDatabase {
  static final LocalDate DAY = LocalDate.parse("2026-03-08");

  /** Falls in an hour that New York's clocks skip. */
  static final long TIME = Instant.parse("2026-03-08T02:30:00.120Z").toEpochMilli();

  final String url = TestServers.newDatabase();
  final Jdbi user = Jdbi.create(url);
  @AutoClose final MysqlStore store = new MysqlStore(url, Namespace.DEFAULT);

  /** One fact for every table. */
  static List<Fact> factsAbout(String id) {
    return List.of(
        Fact.of(new ItemTotals(id), new Counts(1, 2, 3, 4)),
        Fact.of(new ItemDay(id, DAY), new Counts(5, 6, 7, 0)),
        like("ann", id),
        Fact.of(new DayTotals(DAY), new DayTotals.Users(8, 1)),
        Fact.of(new ChannelTotals(id), 9L));
  }

  static Fact like(String user, String item) {
    return Fact.of(new Reaction(user, Kind.LIKE, item), new Reaction.Latest(TIME, true));
  }

  static Fact unlike(String user, String item) {
    return Fact.of(new Reaction(user, Kind.LIKE, item), new Reaction.Latest(TIME, false));
  }

  void execute(String... statements) {
    user.useHandle(handle -> List.of(statements).forEach(handle::execute));
  }

  List<String> column(String query, Object... arguments) {
    return user.withHandle(handle -> handle.select(query, arguments).mapTo(String.class).list());
  }

  List<String> rows(String columns, String table) {
    return column("SELECT CONCAT_WS(' ', " + columns + ") FROM " + table);
  }
}
