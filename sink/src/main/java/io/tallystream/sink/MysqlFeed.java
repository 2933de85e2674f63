package io.tallystream.sink;

import static java.util.Objects.requireNonNull;

import io.tallystream.core.Kind;
import io.tallystream.core.Layout;
import io.tallystream.core.TallyException;
import io.tallystream.core.Text;
import io.tallystream.facts.FactType;
import io.tallystream.facts.ItemFacts;
import io.tallystream.facts.MessageFacts;
import io.tallystream.facts.ReactionFacts;
import io.tallystream.facts.ScoreFacts;
import io.tallystream.facts.ShardFacts;
import io.tallystream.facts.ShardFacts.Upkeep;
import io.tallystream.facts.VoteFacts;
import io.tallystream.projection.Checkpoint;
import io.tallystream.projection.Coverage;
import io.tallystream.query.internal.JsonStrings;
import io.tallystream.query.items.Extra;
import io.tallystream.query.items.FeedItem;
import io.tallystream.query.items.ItemCounts;
import io.tallystream.query.items.MeasuredItem;
import io.tallystream.query.items.NamedMeasure;
import io.tallystream.query.items.StoredVotes;
import io.tallystream.query.items.VoteTotals;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Answers one feed from one snapshot of MySQL, as Redis would have at those checkpoints. */
final class MysqlFeed {
  /** What is asked about each item. */
  record Wanted(@Nullable String user, Set<Extra> with, Set<NamedMeasure> measures) {
    /** The types of fact that the answer rests on. */
    private Set<String> types() {
      List<FactType<?, ?>> types = new ArrayList<>(List.of(ScoreFacts.ITEM_TOTALS));
      if (user != null) {
        types.addAll(List.of(ReactionFacts.LIKE, ShardFacts.ALLOWED));
      }
      for (Extra extra : with) {
        switch (extra) {
          case ABOUT -> types.add(ItemFacts.ABOUT);
          case REACTIONS ->
              types.addAll(List.of(ReactionFacts.REACTION, ReactionFacts.REACTION_TOTALS));
          case LIKERS -> types.add(ReactionFacts.LIKE);
          case MESSAGES -> types.add(MessageFacts.CHANNEL_TOTALS);
        }
      }
      if (measures.contains(NamedMeasure.VOTES)) {
        types.addAll(List.of(VoteFacts.VOTE, VoteFacts.BALLOTS));
      }
      return types.stream().map(FactType::toString).collect(Collectors.toSet());
    }
  }

  private final Wanted wanted;
  private final Layout layout;
  private final Map<Integer, Checkpoint> checkpoints;
  private final Map<String, List<List<String>>> counts;
  private final Map<String, List<List<String>>> liked;
  private final Map<String, List<List<String>>> about;
  private final Map<String, List<List<String>>> likers;
  private final Map<String, List<List<String>>> messages;
  private final Map<String, Map<String, String>> reactions;
  private final Map<String, Map<String, String>> reacted;
  private final Map<String, Map<String, String>> votes;
  private final Map<String, Map<String, String>> voted;
  private final Map<String, Map<String, String>> sums;
  private final Map<Integer, Boolean> bans;

  /**
   * Takes the checkpoints that the same transaction has read, and throws unless they vouch for the
   * items.
   */
  MysqlFeed(
      Handle handle,
      Layout layout,
      Map<Integer, Checkpoint> checkpoints,
      List<String> items,
      Wanted wanted) {
    this.wanted = wanted;
    this.layout = layout;
    this.checkpoints = checkpoints;
    items.stream().map(layout::shardOf).distinct().forEach(this::requireWhole);
    var rows = new FeedRows(handle, items);
    String user = wanted.user();
    counts = rows.byItem("counts");
    about = wants(Extra.ABOUT) ? rows.byItem("about") : Map.of();
    likers = wants(Extra.LIKERS) ? rows.likers(layout) : Map.of();
    messages = wants(Extra.MESSAGES) ? rows.byItem("messages") : Map.of();
    reactions = wants(Extra.REACTIONS) ? rows.named("reactions", "reactions") : Map.of();
    votes = wants(NamedMeasure.VOTES) ? rows.named("votes", "votes") : Map.of();
    sums = wants(NamedMeasure.COUNTS) ? rows.named("sums", "counts") : Map.of();
    bans = user == null ? Map.of() : rows.bans(user);
    liked = user == null ? Map.of() : rows.byItem("liked", user);
    reacted = user == null ? Map.of() : rows.own("reacted", user, reactions);
    voted = user == null ? Map.of() : rows.own("voted", user, votes);
  }

  MeasuredItem answer(String item) {
    boolean own = knowsTheUsersOwn(layout.shardOf(item));
    List<Long> totals =
        first(counts, item, "0", "0", "0", "0").stream().map(Long::valueOf).toList();
    List<List<String>> kinds = liked.getOrDefault(item, List.of());
    var rest =
        new FeedItem(
            new ItemCounts(item, totals.get(0), totals.get(1), totals.get(2), totals.get(3)),
            own ? kinds.contains(List.of(Kind.LIKE.label())) : null,
            own ? kinds.contains(List.of(Kind.FAVORITE.label())) : null,
            wants(Extra.ABOUT) ? description(first(about, item, "0", "", "[]")) : null,
            wants(Extra.REACTIONS) ? parsed(reactions, item, Long::valueOf) : null,
            wants(Extra.REACTIONS) && own
                ? List.copyOf(reacted.getOrDefault(item, Map.of()).keySet())
                : null,
            wants(Extra.LIKERS)
                ? likers.getOrDefault(item, List.of()).stream().map(row -> row.get(1)).toList()
                : null,
            wants(Extra.MESSAGES) ? Long.valueOf(first(messages, item, "0").get(0)) : null);
    Map<String, VoteTotals> spreads = parsed(votes, item, StoredVotes::votes);
    Map<NamedMeasure, Map<String, Long>> byKind = new EnumMap<>(NamedMeasure.class);
    byKind.put(NamedMeasure.VOTES, StoredVotes.sums(spreads));
    byKind.put(NamedMeasure.COUNTS, parsed(sums, item, Long::valueOf));
    byKind.keySet().retainAll(wanted.measures());
    return new MeasuredItem(
        rest,
        Collections.unmodifiableMap(byKind),
        wants(NamedMeasure.VOTES) ? spreads : null,
        wants(NamedMeasure.VOTES) && own ? parsed(voted, item, Integer::valueOf) : null);
  }

  /** Release 1.0 lists no types, and shows all that its format has. */
  private void requireWhole(int shard) {
    Checkpoint checkpoint = checkpoints.get(shard);
    if (checkpoint == null || !checkpoint.ready()) {
      throw new TallyException("shard " + shard + " is being rebuilt in MySQL");
    }
    Coverage coverage = checkpoint.coverage();
    if (!coverage.equals(Coverage.UNLISTED) && !coverage.projected().containsAll(wanted.types())) {
      throw new TallyException(
          "shard " + shard + " in MySQL has yet to fill in what this read needs");
    }
  }

  /** A ban takes the user's rows away, and after an unban it takes a sweep to bring them back. */
  private boolean knowsTheUsersOwn(int shard) {
    Boolean banned = bans.get(shard);
    if (banned == null) {
      return wanted.user() != null;
    }
    Upkeep upkeep = requireNonNull(checkpoints.get(shard)).upkeep();
    return !banned && upkeep.sweepsEnded() >= upkeep.sweepsBegun();
  }

  private boolean wants(Extra extra) {
    return wanted.with().contains(extra);
  }

  private boolean wants(NamedMeasure kind) {
    return wanted.measures().contains(kind);
  }

  private static FeedItem.Description description(List<String> row) {
    return new FeedItem.Description(
        row.get(0).equals("1"),
        row.get(1).isEmpty() ? null : row.get(1),
        List.copyOf(JsonStrings.ofArray(row.get(2))));
  }

  private static List<String> first(
      Map<String, List<List<String>>> rows, String item, String... otherwise) {
    return rows.getOrDefault(item, List.of(List.of(otherwise))).get(0);
  }

  private static <T> Map<String, T> parsed(
      Map<String, Map<String, String>> named, String item, Function<String, T> parser) {
    Map<String, T> values = new TreeMap<>(Text.BYTE_ORDER);
    named
        .getOrDefault(item, Map.of())
        .forEach((name, text) -> values.put(name, parser.apply(text)));
    return Collections.unmodifiableMap(values);
  }
}
