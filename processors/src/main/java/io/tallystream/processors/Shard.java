package io.tallystream.processors;

import io.tallystream.core.Layout;
import io.tallystream.core.facts.ShardTotals;
import io.tallystream.core.facts.ShardTotals.Tally;
import io.tallystream.processors.activity.Activity;
import io.tallystream.processors.messages.Messages;
import io.tallystream.processors.reactions.Reactions;
import io.tallystream.processors.state.Effect;
import io.tallystream.processors.state.Facts;
import io.tallystream.processors.state.Family;
import io.tallystream.processors.state.ItemCounts;
import io.tallystream.processors.state.Routed;
import io.tallystream.processors.views.Views;
import java.util.List;

/** Hands each event of one shard to its family, unless an erase covers it. */
final class Shard {
  private final Facts facts;
  private final Family reactions;
  private final Family views;
  private final Family activity;
  private final Family messages;
  private final Erasure erasure;

  Shard(Facts facts, Layout layout) {
    this.facts = facts;
    var counts = new ItemCounts(facts, layout);
    reactions = new Reactions(facts, counts);
    views = new Views(facts, counts);
    activity = new Activity(facts, layout);
    messages = new Messages(facts);
    erasure = new Erasure(facts, List.of(reactions, views, activity, messages));
  }

  Effect apply(Routed event) {
    if (erasure.covers(event)) {
      return Effect.NONE;
    }
    return switch (event.type()) {
      case LIKE, UNLIKE, FAVORITE, UNFAVORITE -> reactions.apply(event);
      case VIEW -> views.apply(event);
      case LOGIN -> activity.apply(event);
      case MESSAGE, RETRACT, READ -> messages.apply(event);
      case ERASE -> erasure.begin(event);
    };
  }

  void countReject() {
    Tally tally = facts.get(new ShardTotals(), Tally.ZERO);
    facts.put(
        new ShardTotals(),
        new Tally(tally.rejected() + 1, tally.sweepsBegun(), tally.sweepsEnded()));
  }

  Erasure erasure() {
    return erasure;
  }
}
