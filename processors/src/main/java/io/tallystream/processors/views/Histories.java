package io.tallystream.processors.views;

import static io.tallystream.facts.ViewFacts.VISITS;

import io.tallystream.core.Text;
import io.tallystream.core.Times;
import io.tallystream.facts.ViewFacts.Viewer;
import io.tallystream.facts.ViewFacts.Visits;
import io.tallystream.processors.state.ShardState;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.PriorityQueue;

/**
 * Makes up for the stores' keeping only the newest entries of a view history.
 *
 * <p>That is safe while entries only move up, or go oldest first. But an earlier copy of a view
 * moves one down, and one that a store has dropped may then belong in its place. So the entries
 * that it has passed are written again. That happens after each change until it is back at its
 * peak, since compaction may leave a slow store only the last.
 */
public final class Histories {
  /** At least as many as any store keeps. */
  private static final int KEPT = 100;

  private static final Comparator<Map.Entry<Viewer, Visits>> OLDEST_FIRST =
      Comparator.<Map.Entry<Viewer, Visits>>comparingLong(entry -> entry.getValue().last())
          .thenComparing(entry -> entry.getKey().item(), Text.BYTE_ORDER);

  /** The times between which some of a user's entries have fallen, and how many have. */
  private record Fall(long from, long to, long entries) {
    Fall and(Fall other) {
      return new Fall(Math.max(from, other.from), Math.min(to, other.to), entries + other.entries);
    }
  }

  private final ShardState shard;
  private final Map<String, Fall> falls = new LinkedHashMap<>();

  public Histories(ShardState shard) {
    this.shard = shard;
  }

  /** Release 1.1 did not keep the peak, but no view so far is later than Kafka would take now. */
  long peak(Visits visits) {
    boolean unknown = visits.peak() == Long.MAX_VALUE && shard.sweeps.now() > 0;
    return unknown ? shard.sweeps.now() + Times.MAX_AHEAD.toMillis() : visits.peak();
  }

  void note(Viewer key, Visits before, Visits after) {
    if (after.last() < before.peak() && before.peak() > shard.ledger.cutoff(key.user())) {
      falls.merge(key.user(), new Fall(before.peak(), after.last(), 1), Fall::and);
    }
  }

  /** Comes last in every transaction. */
  public void refill() {
    refillAllBut(0);
  }

  /**
   * Comes after a sweep's step, which may have stopped within its last user. Later on, a scan of a
   * history that is empty would have to pass the tombstones of all the users who follow it.
   */
  public void refillThosePassed() {
    refillAllBut(1);
  }

  private void refillAllBut(int last) {
    for (var oldest = falls.entrySet().iterator(); falls.size() > last; oldest.remove()) {
      Map.Entry<String, Fall> fall = oldest.next();
      refill(fall.getKey(), fall.getValue());
    }
  }

  private void refill(String user, Fall fall) {
    var newest = new PriorityQueue<>(OLDEST_FIRST);
    long entries = fall.entries;
    for (var all = shard.facts.all(VISITS, VISITS.prefix().text(user)).iterator();
        all.hasNext();
        entries++) {
      newest.add(all.next());
      if (newest.size() > KEPT) {
        newest.remove();
      }
    }
    for (Map.Entry<Viewer, Visits> entry : newest) {
      long last = entry.getValue().last();
      if (entries > KEPT && last >= fall.to && last <= fall.from && !entry.getValue().unlisted()) {
        shard.facts.put(VISITS, entry.getKey(), entry.getValue());
      }
    }
  }
}
