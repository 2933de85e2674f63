package io.tallystream.processors.items;

import static io.tallystream.facts.ScoreFacts.ITEM_DAY;
import static io.tallystream.facts.ScoreFacts.LISTING;

import io.tallystream.facts.Counts;
import io.tallystream.facts.ScoreFacts;
import io.tallystream.facts.ScoreFacts.Listing;
import io.tallystream.facts.ScoreFacts.Placement;
import io.tallystream.facts.ScoreFacts.Score;
import io.tallystream.facts.ScoreFacts.ScoreKey;
import io.tallystream.facts.Span;
import io.tallystream.processors.state.Facts;
import io.tallystream.processors.state.Upgraded;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an item's counts in the tops of its tags and its owner.
 *
 * <p>A score carries its boards, and a store puts it on them. Taking it off one is the tombstone of
 * a listing, written once. That goes out at once, before any score that puts it back, and
 * compaction keeps the order of what survives, so a store that applies facts in order ends right.
 * Before the upgrade each board has a fact of its own instead, which is what release 1.1 shows.
 */
record Boards(Facts facts, Upgraded upgraded) {
  /** What {@link Score#carried} is to be. */
  long carried(@Nullable Score before, Counts counts, Placement placement) {
    if (!upgraded.yet() || placement.unlisted() || placement.equals(Placement.PLAIN)) {
      return 0;
    }
    return counts.measuresAsBits()
        | (before == null ? 0 : before.carried() | before.counts().measuresAsBits());
  }

  /** Stores a score, and takes the item off the boards that it has left. */
  void put(ScoreKey key, @Nullable Score before, @Nullable Score after) {
    // First, or a full heap could write out the score before this one after a tombstone.
    facts.put(ScoreFacts.scoresOver(key.span()), key, after);
    Placement was = before == null ? Placement.NOWHERE : before.placement();
    Placement now = after == null ? Placement.NOWHERE : after.placement();
    for (String board : was.boards()) {
      if (!now.boards().contains(board) && !board.equals(Listing.HIDDEN)) {
        remove(key.listing(board));
      }
    }
    if (upgraded.yet()
        && key.span().equals(Span.ALL_TIME)
        && !was.owner().isEmpty()
        && !was.owner().equals(now.owner())) {
      remove(key.listing(Listing.OWNER, was.owner()));
    }
    // The score itself takes a day from the hidden ones, so their listing must not go before it.
    if (was.equals(Placement.HIDDEN_DAY)
        && !now.equals(was)
        && facts.get(LISTING, key.listing(Listing.HIDDEN)) != null) {
      facts.flush(ITEM_DAY);
      remove(key.listing(Listing.HIDDEN));
    }
    if (after != null && !upgraded.yet()) {
      Counts shown = after.counts().shown().withViewers(0);
      now.boards().forEach(board -> facts.put(LISTING, key.listing(board), shown, Counts.ZERO));
    }
  }

  private void remove(Listing listing) {
    facts.put(LISTING, listing, null);
    if (upgraded.yet()) {
      facts.flush(LISTING);
    }
  }
}
