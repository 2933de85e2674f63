package io.tallystream.processors.reactions;

import io.tallystream.core.EventType;
import io.tallystream.core.Kind;
import io.tallystream.core.facts.Counts;
import io.tallystream.core.facts.Fact;
import io.tallystream.core.facts.FactType;
import io.tallystream.core.facts.Reaction;
import io.tallystream.core.facts.Reaction.Latest;
import io.tallystream.processors.state.Effect;
import io.tallystream.processors.state.Facts;
import io.tallystream.processors.state.Family;
import io.tallystream.processors.state.ItemCounts;
import io.tallystream.processors.state.Routed;
import java.util.Objects;
import java.util.Set;

/** Per user, item and kind, the latest event stands; on a tie, the removal does. */
public final class Reactions implements Family {
  private static final Latest NEVER = new Latest(0, false);

  private final Facts facts;
  private final ItemCounts counts;

  public Reactions(Facts facts, ItemCounts counts) {
    this.facts = facts;
    this.counts = counts;
  }

  @Override
  public Effect apply(Routed event) {
    EventType type = event.type();
    Kind kind = type == EventType.LIKE || type == EventType.UNLIKE ? Kind.LIKE : Kind.FAVORITE;
    var key = new Reaction(event.user(), kind, event.target());
    var next = new Latest(event.time(), type == EventType.LIKE || type == EventType.FAVORITE);
    Latest before = facts.get(key, NEVER);
    boolean wins =
        next.time() > before.time()
            || (next.time() == before.time() && before.standing() && !next.standing());
    if (!wins) {
      return Effect.NONE;
    }
    facts.put(key, next);
    count(key, before, -1);
    count(key, next, 1);
    return next.standing() && !before.standing() ? Effect.NEW : Effect.CHANGED;
  }

  @Override
  public Set<FactType> userFacts() {
    return Set.of(FactType.REACTION);
  }

  @Override
  public void erase(Fact fact, long cutoff) {
    var key = (Reaction) fact.key();
    Latest latest = Objects.requireNonNull(fact.value(key));
    if (latest.time() <= cutoff) {
      facts.delete(key);
      count(key, latest, -1);
    }
  }

  private void count(Reaction key, Latest latest, int by) {
    if (latest.standing()) {
      Counts change = key.kind() == Kind.LIKE ? new Counts(by, 0, 0, 0) : new Counts(0, by, 0, 0);
      counts.add(key.item(), latest.time(), change);
    }
  }
}
