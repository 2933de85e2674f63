package io.tallystream.processors.shard;

import static io.tallystream.facts.TimeFacts.DUE;

import io.tallystream.processors.activity.ActiveDays;
import io.tallystream.processors.items.Baselines;
import io.tallystream.processors.items.Descriptions;
import io.tallystream.processors.items.Scores;
import io.tallystream.processors.items.TokenlessViews;
import io.tallystream.processors.messages.Markers;
import io.tallystream.processors.messages.Posts;
import io.tallystream.processors.reactions.Likes;
import io.tallystream.processors.reactions.Votes;
import io.tallystream.processors.state.Derived;
import io.tallystream.processors.state.ExportSink;
import io.tallystream.processors.state.Facts;
import io.tallystream.processors.state.ShardState;
import io.tallystream.processors.views.Amounts;
import io.tallystream.processors.views.Histories;
import io.tallystream.processors.views.ViewTokens;
import io.tallystream.processors.views.Viewers;

/** Has every family declare its events and facts to one shard. */
final class Families {
  private final ShardState shard;
  private final Histories histories;
  private final ActiveDays activeDays;
  private final TokenlessViews tokenless;

  Families(ShardState shard) {
    this.shard = shard;
    var scores = new Scores(shard);
    histories = new Histories(shard);
    tokenless = new TokenlessViews(shard.facts, scores);
    UserSanctions.declare(shard);
    Descriptions.declare(shard, scores);
    Baselines.declare(shard, scores);
    Likes.declare(shard, scores);
    Votes.declare(shard, scores);
    ViewTokens.declare(shard, scores, new Viewers(shard, scores, histories));
    Amounts.declare(shard, scores);
    activeDays = new ActiveDays(shard);
    Posts.declare(shard);
    Markers.declare(shard);
    scores.derive();
    shard.derive(Derived.copy(shard.facts, DUE));
  }

  void afterStep() {
    histories.refillThosePassed();
  }

  void beforeCommit() {
    histories.refill();
  }

  /** Fills this shard, which is empty, with what the facts of a snapshot should be. */
  void recount(Facts snapshot) {
    activeDays.numberAsIn(snapshot);
    shard.ledger.recount(snapshot);
    tokenless.recount(snapshot);
  }

  /** Exports a shard that a recount has filled. */
  void export(ExportSink out) {
    shard.ledger.export(out);
    tokenless.export(out);
  }
}
