package io.tallystream.processors;

import io.tallystream.core.facts.Cutoff;
import io.tallystream.core.facts.Fact;
import io.tallystream.core.facts.FactType;
import io.tallystream.core.facts.ShardTotals;
import io.tallystream.core.facts.ShardTotals.Tally;
import io.tallystream.core.facts.Sweep;
import io.tallystream.processors.state.Effect;
import io.tallystream.processors.state.Facts;
import io.tallystream.processors.state.Family;
import io.tallystream.processors.state.Routed;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Forgets users in one shard. An erase stores its cutoff, which keeps older events out from then
 * on, and queues a sweep of what is there already. Sweeps go in bounded steps from a stored cursor,
 * so no user is too large for a transaction, and a crash only repeats a step.
 */
final class Erasure {
  private static final int FACTS_PER_STEP = 1_000;

  private final Facts facts;
  private final Map<FactType, Family> owners = new EnumMap<>(FactType.class);
  private final Map<String, Long> cutoffs = new HashMap<>();
  private boolean sweeping;

  Erasure(Facts facts, List<Family> families) {
    this.facts = facts;
    families.forEach(family -> family.userFacts().forEach(type -> owners.put(type, family)));
    for (Fact fact : facts.scan(FactType.CUTOFF.key().toBytes())) {
      var key = (Cutoff) fact.key();
      cutoffs.put(key.user(), Objects.requireNonNull(fact.value(key)));
    }
    Tally tally = tally();
    sweeping = tally.sweepsEnded() < tally.sweepsBegun();
  }

  /** Whether the event must be treated as if it had never happened. */
  boolean covers(Routed event) {
    Long cutoff = cutoffs.get(event.user());
    return cutoff != null && event.time() <= cutoff;
  }

  /** Takes an erase that no earlier one covers. */
  Effect begin(Routed erase) {
    cutoffs.put(erase.user(), erase.time());
    facts.put(new Cutoff(erase.user()), erase.time());
    Tally tally = tally();
    facts.put(new Sweep(tally.sweepsBegun()), new Sweep.Cursor(erase.user(), new byte[0]));
    facts.put(
        new ShardTotals(),
        new Tally(tally.rejected(), tally.sweepsBegun() + 1, tally.sweepsEnded()));
    sweeping = true;
    return Effect.CHANGED;
  }

  boolean isSweeping() {
    return sweeping;
  }

  /** Takes the oldest sweep one step further. */
  void step() {
    Tally tally = tally();
    var sweep = new Sweep(tally.sweepsEnded());
    Sweep.Cursor cursor = Objects.requireNonNull(facts.get(sweep));
    long cutoff = Objects.requireNonNull(cutoffs.get(cursor.user()));
    int room = FACTS_PER_STEP;
    // Types come in the order of their tags, so one cursor serves for all of them.
    for (var owner : owners.entrySet()) {
      byte[] prefix = owner.getKey().key().text(cursor.user()).toBytes();
      List<Fact> found = facts.scan(prefix, cursor.from(), room);
      found.forEach(fact -> owner.getValue().erase(fact, cutoff));
      room -= found.size();
      if (room == 0) {
        byte[] last = found.get(found.size() - 1).key().encode();
        facts.put(sweep, new Sweep.Cursor(cursor.user(), Arrays.copyOf(last, last.length + 1)));
        return;
      }
    }
    facts.delete(sweep);
    facts.put(
        new ShardTotals(),
        new Tally(tally.rejected(), tally.sweepsBegun(), tally.sweepsEnded() + 1));
    sweeping = tally.sweepsEnded() + 1 < tally.sweepsBegun();
  }

  private Tally tally() {
    return facts.get(new ShardTotals(), Tally.ZERO);
  }
}
