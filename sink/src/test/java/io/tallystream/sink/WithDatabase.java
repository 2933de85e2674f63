package io.tallystream.sink;

import static io.tallystream.facts.ActivityFacts.DAY_TOTALS;
import static io.tallystream.facts.MessageFacts.CHANNEL_TOTALS;
import static io.tallystream.facts.ReactionFacts.LIKE;
import static io.tallystream.facts.ScoreFacts.ITEM_DAY;
import static io.tallystream.facts.ScoreFacts.ITEM_TOTALS;
import static io.tallystream.facts.VoteFacts.VOTE;

import io.tallystream.core.Kind;
import io.tallystream.core.Namespace;
import io.tallystream.facts.ActivityFacts;
import io.tallystream.facts.ActivityFacts.TrackDay;
import io.tallystream.facts.ActivityFacts.Users;
import io.tallystream.facts.Counts;
import io.tallystream.facts.Fact;
import io.tallystream.facts.ItemFacts;
import io.tallystream.facts.Latest;
import io.tallystream.facts.ReactionFacts;
import io.tallystream.facts.ReactionFacts.Like;
import io.tallystream.facts.ScoreFacts.Score;
import io.tallystream.facts.ScoreFacts.ScoreKey;
import io.tallystream.facts.ShardFacts;
import io.tallystream.facts.Span;
import io.tallystream.facts.VoteFacts;
import io.tallystream.facts.VoteFacts.Vote;
import io.tallystream.testkit.TestServers;
import java.math.BigInteger;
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
        ITEM_TOTALS.fact(ScoreKey.of(id), Score.plain(Counts.of(1, 2, 3, 4))),
        ITEM_DAY.fact(new ScoreKey(id, Span.of(DAY)), Score.plain(Counts.of(5, 6, 7, 0))),
        like("ann", id),
        DAY_TOTALS.fact(new TrackDay(ActivityFacts.LOGINS, DAY), new Users(8, 1)),
        CHANNEL_TOTALS.fact(id, 9L),
        ItemFacts.ABOUT.fact(
            id, new ItemFacts.About(new Latest(TIME, false), TIME, "", List.of("a\"b", "😀"))),
        react("ann", id, "👍", TIME),
        ReactionFacts.REACTION_TOTALS.fact(new ReactionFacts.ItemReaction(id, "👍"), 10L),
        DAY_TOTALS.fact(new TrackDay("ios", DAY), new Users(11, 1)),
        VOTE.fact(
            new ReactionFacts.Reaction("ann", id, "stars"), new Vote(new Latest(TIME, true), 4)),
        ITEM_TOTALS.fact(ScoreKey.of(id, "vote:stars"), Score.plain(Counts.entry(BigInteger.TEN))),
        ITEM_DAY.fact(
            new ScoreKey(id, Span.of(DAY), "vote:stars"),
            Score.plain(Counts.entry(BigInteger.TEN))),
        VoteFacts.BALLOTS.fact(
            new ReactionFacts.ItemReaction(id, "stars"),
            VoteFacts.Ballots.of(new Vote(new Latest(TIME, true), 4))),
        ShardFacts.ALLOWED.fact("troll", new Latest(TIME, false)));
  }

  static Fact react(String user, String item, String name, long time) {
    return ReactionFacts.REACTION.fact(
        new ReactionFacts.Reaction(user, item, name), new Latest(time, true));
  }

  static Fact like(String user, String item) {
    return LIKE.fact(new Like(user, Kind.LIKE, item), new Latest(TIME, true));
  }

  static Fact unlike(String user, String item) {
    return LIKE.fact(new Like(user, Kind.LIKE, item), new Latest(TIME, false));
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
