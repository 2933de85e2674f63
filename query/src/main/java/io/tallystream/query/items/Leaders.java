package io.tallystream.query.items;

import io.tallystream.query.internal.Entry;
import java.util.List;
import java.util.TreeSet;

/** The best entries so far. Only sums above 0 make a top. */
final class Leaders {
  private final int limit;
  private final TreeSet<Entry> best = new TreeSet<>();

  Leaders(int limit) {
    this.limit = limit;
  }

  /** Whether there is room for it, or it is better than the last. */
  boolean wouldTake(Entry entry) {
    return entry.score() > 0 && (best.size() < limit || entry.compareTo(best.last()) < 0);
  }

  /** The same for any entry with this score. */
  boolean couldTake(long score) {
    return score > 0 && (best.size() < limit || score >= best.last().score());
  }

  void offer(Entry entry) {
    if (wouldTake(entry) && best.add(entry) && best.size() > limit) {
      best.pollLast();
    }
  }

  List<Entry> toList() {
    return List.copyOf(best);
  }
}
