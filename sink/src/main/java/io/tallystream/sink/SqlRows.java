package io.tallystream.sink;

import static io.tallystream.facts.ActivityFacts.DAY_TOTALS;
import static io.tallystream.facts.ItemFacts.ABOUT;
import static io.tallystream.facts.MessageFacts.CHANNEL_TOTALS;
import static io.tallystream.facts.ReactionFacts.LIKE;
import static io.tallystream.facts.ReactionFacts.REACTION;
import static io.tallystream.facts.ReactionFacts.REACTION_TOTALS;
import static io.tallystream.facts.ScoreFacts.ITEM_DAY;
import static io.tallystream.facts.ScoreFacts.ITEM_TOTALS;
import static io.tallystream.facts.VoteFacts.VOTE;
import static io.tallystream.sink.SqlTexts.datetime;
import static io.tallystream.sink.SqlTexts.digest;

import io.tallystream.core.Text;
import io.tallystream.facts.ActivityFacts;
import io.tallystream.facts.Counts;
import io.tallystream.facts.Fact;
import io.tallystream.facts.FactType;
import io.tallystream.facts.ItemFacts.About;
import io.tallystream.facts.Latest;
import io.tallystream.facts.Mappings;
import io.tallystream.facts.ScoreFacts.Score;
import io.tallystream.facts.ShardFacts;
import io.tallystream.facts.VoteFacts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Declares the tables, and says which row each fact of one shard stands for. A new table takes a
 * migration that can be run twice, and its lines here.
 */
public final class SqlRows {
  /** A private method that is left out here is unused, which fails the build. */
  private static final Mappings<SqlRows> MAPPINGS = new Mappings<>();

  private static final List<SqlTable> TABLES = new ArrayList<>();
  private static final List<SqlView> VIEWS = new ArrayList<>();

  static {
    items();
    descriptions();
    reactions();
    namedReactions();
    votes();
    bans();
    activity();
    messages();
    TABLES.sort(Comparator.comparingInt(SqlTable::since));
  }

  private final String shard;
  private final Consumer<SqlRow> rows;

  public SqlRows(int shard, Consumer<SqlRow> rows) {
    this.shard = Integer.toString(shard);
    this.rows = rows;
  }

  public static Set<FactType<?, ?>> types() {
    return MAPPINGS.types();
  }

  /** Oldest first, so that each keeps its place from release to release. */
  static List<SqlTable> tables() {
    return Collections.unmodifiableList(TABLES);
  }

  static List<SqlView> views() {
    return Collections.unmodifiableList(VIEWS);
  }

  /** Gives the fact's row, if it has one. */
  public void show(Fact fact) {
    MAPPINGS.map(fact, this);
  }

  private static void items() {
    SqlTable stats = table(2, "item_stats", "item_id", "likes, favorites, views, viewers, shard");
    SqlTable daily = table(3, "item_daily", "item_id, day", "likes, favorites, views, shard");
    SqlTable sums = table(14, "item_sums", "item_id, measure", "total, shard");
    SqlTable dailySums = table(15, "item_sums_daily", "item_id, measure, day", "total, shard");
    MAPPINGS.on(
        ITEM_TOTALS,
        (key, score, to) -> {
          if (key.measure().isEmpty()) {
            to.row(
                stats,
                List.of(key.subject()),
                shown(score),
                it -> List.of(it.likes(), it.favorites(), it.views(), it.viewers(), to.shard));
          } else {
            to.row(
                sums,
                List.of(key.subject(), key.measure()),
                shown(score),
                it -> List.of(it.get(key.measure()), to.shard));
          }
        });
    MAPPINGS.on(
        ITEM_DAY,
        (key, score, to) -> {
          String day = key.span().toString();
          if (key.measure().isEmpty()) {
            to.row(
                daily,
                List.of(key.subject(), day),
                shown(score),
                it -> List.of(it.likes(), it.favorites(), it.views(), to.shard));
          } else {
            to.row(
                dailySums,
                List.of(key.subject(), key.measure(), day),
                shown(score),
                it -> List.of(it.get(key.measure()), to.shard));
          }
        });
  }

  private static void descriptions() {
    SqlTable descriptions =
        table(9, "item_descriptions", "item_id", "owner_id, tags, hidden, shard");
    MAPPINGS.on(
        ABOUT,
        (item, about, to) ->
            to.row(
                descriptions,
                List.of(item),
                about == null || isBlank(about) ? null : about,
                it ->
                    Arrays.asList(
                        it.owner().isEmpty() ? null : it.owner(),
                        Text.jsonArray(it.tags()),
                        it.hidden() ? 1 : 0,
                        to.shard)));
  }

  private static void reactions() {
    SqlTable reactions = table(4, "reactions", "item_id, kind, user_id", "reacted_at, shard");
    MAPPINGS.on(
        LIKE,
        (key, latest, to) ->
            to.row(
                reactions,
                List.of(key.item(), key.kind().label(), key.user()),
                Latest.countedSince(latest),
                since -> List.of(datetime(since), to.shard)));
  }

  private static void namedReactions() {
    SqlTable reactions =
        table(10, "named_reactions", "item_id, digest", "reaction, user_id, reacted_at, shard");
    SqlTable stats = table(11, "reaction_stats", "item_id, reaction", "users, shard");
    MAPPINGS.on(
        REACTION,
        (key, latest, to) ->
            to.row(
                reactions,
                List.of(key.item(), digest(key.name(), key.user())),
                Latest.countedSince(latest),
                since -> List.of(key.name(), key.user(), datetime(since), to.shard)));
    MAPPINGS.on(
        REACTION_TOTALS,
        (key, users, to) ->
            to.row(stats, List.of(key.item(), key.name()), users, it -> List.of(it, to.shard)));
  }

  private static void votes() {
    SqlTable votes = table(13, "votes", "item_id, digest", "name, user_id, value, voted_at, shard");
    MAPPINGS.on(
        VOTE,
        (key, vote, to) ->
            to.row(
                votes,
                List.of(key.item(), digest(key.name(), key.user())),
                vote != null && vote.latest().counts() ? vote : null,
                it ->
                    List.of(
                        key.name(),
                        key.user(),
                        it.value(),
                        datetime(it.latest().time()),
                        to.shard)));
    SqlTable ballots = table(16, "tallystream_ballots", "item_id, name", "spread, shard");
    MAPPINGS.on(
        VoteFacts.BALLOTS,
        (key, all, to) ->
            to.row(
                ballots,
                List.of(key.item(), key.name()),
                all == null || all.values().isEmpty() ? null : all,
                it -> List.of(SqlTexts.spread(it.values()), to.shard)));
  }

  private static void bans() {
    SqlTable bans = table(17, "tallystream_bans", "user_id, shard", "banned");
    MAPPINGS.on(
        ShardFacts.ALLOWED,
        (user, allowed, to) ->
            to.row(
                bans,
                List.of(user, to.shard),
                allowed,
                it -> List.of(ShardFacts.isBan(it) ? 1 : 0)));
  }

  private static void activity() {
    SqlTable logins = table(6, "tallystream_active", "day, shard", "users");
    SqlTable tracks = table(12, "tallystream_tracks", "track, day, shard", "users");
    VIEWS.add(new SqlView(7, "daily_active", logins));
    VIEWS.add(new SqlView(12, "daily_active_by_track", tracks));
    MAPPINGS.on(
        DAY_TOTALS,
        (key, users, to) -> {
          String day = key.day().toString();
          if (key.track().equals(ActivityFacts.LOGINS)) {
            to.row(logins, List.of(day, to.shard), users, it -> List.of(it.active()));
          } else {
            to.row(tracks, List.of(key.track(), day, to.shard), users, it -> List.of(it.active()));
          }
        });
  }

  private static void messages() {
    SqlTable stats = table(5, "channel_stats", "channel_id", "messages, shard");
    MAPPINGS.on(
        CHANNEL_TOTALS,
        (channel, count, to) ->
            to.row(stats, List.of(channel), count, it -> List.of(it, to.shard)));
  }

  private static SqlTable table(int migration, String name, String keys, String values) {
    var table =
        new SqlTable(migration, name, List.of(keys.split(", ")), List.of(values.split(", ")));
    TABLES.add(table);
    return table;
  }

  /** Without a value there is no such row. */
  private <V> void row(
      SqlTable table, List<String> key, @Nullable V value, Function<V, List<?>> columns) {
    List<?> values = value == null ? List.of() : columns.apply(value);
    rows.accept(
        new SqlRow(table, key, values.stream().map(it -> Objects.toString(it, null)).toList()));
  }

  private static boolean isBlank(About about) {
    return !about.hidden() && about.owner().isEmpty() && about.tags().isEmpty();
  }

  private static @Nullable Counts shown(@Nullable Score score) {
    return score == null || score.counts().shown().isZero() ? null : score.counts().shown();
  }
}
