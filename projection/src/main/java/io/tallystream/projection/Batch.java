package io.tallystream.projection;

import io.tallystream.core.facts.Fact;
import io.tallystream.core.facts.FactType;
import io.tallystream.core.facts.ShardTotals;
import io.tallystream.core.facts.ShardTotals.Tally;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The facts of one shard that have been read and not yet written; of each, the latest. */
final class Batch {
  private static final int MAX_BYTES = 2 << 20;

  private final Set<FactType> wanted;
  private final Map<Fact, Fact> latest = new LinkedHashMap<>();
  private long bytes;
  private Tally tally;
  private long offset;
  private int leaderEpoch;

  Batch(Set<FactType> wanted, Checkpoint from) {
    this.wanted = wanted;
    tally = from.tally();
    offset = from.offset();
    leaderEpoch = from.leaderEpoch();
  }

  void add(Fact fact) {
    FactType type = fact.type();
    if (type == FactType.SHARD_TOTALS) {
      tally = Objects.requireNonNullElse(fact.value(new ShardTotals()), Tally.ZERO);
    } else if (wanted.contains(type)) {
      Fact older = latest.put(fact, fact);
      bytes += fact.size() - (older == null ? 0 : older.size());
    }
  }

  void reach(long nextOffset, Optional<Integer> epoch) {
    offset = nextOffset;
    leaderEpoch = epoch.orElse(leaderEpoch);
  }

  boolean isFull(int size) {
    return latest.size() >= size || bytes >= MAX_BYTES;
  }

  Collection<Fact> facts() {
    return latest.values();
  }

  Tally tally() {
    return tally;
  }

  long offset() {
    return offset;
  }

  int leaderEpoch() {
    return leaderEpoch;
  }
}
