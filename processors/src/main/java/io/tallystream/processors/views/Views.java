package io.tallystream.processors.views;

import io.tallystream.core.facts.AnonymousView;
import io.tallystream.core.facts.Counts;
import io.tallystream.core.facts.Fact;
import io.tallystream.core.facts.FactType;
import io.tallystream.core.facts.SpilledView;
import io.tallystream.core.facts.Visits;
import io.tallystream.core.facts.Visits.Seen;
import io.tallystream.core.facts.Visits.View;
import io.tallystream.processors.state.Effect;
import io.tallystream.processors.state.Facts;
import io.tallystream.processors.state.Family;
import io.tallystream.processors.state.ItemCounts;
import io.tallystream.processors.state.Routed;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Views with the same item, user and id are one view. A user with any view is one viewer. */
public final class Views implements Family {
  private static final int HANDFUL = 6;
  private static final Seen UNSEEN = new Seen(0, List.of(), 0);

  private final Facts facts;
  private final ItemCounts counts;

  public Views(Facts facts, ItemCounts counts) {
    this.facts = facts;
    this.counts = counts;
  }

  @Override
  public Effect apply(Routed event) {
    return event.user().isEmpty() ? applyAnonymous(event) : applyByUser(event);
  }

  private Effect applyAnonymous(Routed event) {
    if (!event.id().isEmpty()) {
      var key = new AnonymousView(event.target(), event.id());
      if (facts.get(key) != null) {
        return Effect.NONE;
      }
      facts.put(key, event.time());
    }
    counts.add(event.target(), event.time(), new Counts(0, 0, 1, 0));
    return Effect.CHANGED;
  }

  private Effect applyByUser(Routed event) {
    var key = new Visits(event.user(), event.target());
    var spill = new SpilledView(event.user(), event.target(), event.id());
    Seen seen = facts.get(key, UNSEEN);
    if (holds(seen, event.id()) || (seen.spilled() > 0 && facts.get(spill) != null)) {
      return Effect.NONE;
    }
    long last = Math.max(seen.last(), event.time());
    if (seen.views().size() < HANDFUL) {
      List<View> views = new ArrayList<>(seen.views());
      views.add(new View(event.id(), event.time()));
      facts.put(key, new Seen(last, views, seen.spilled()));
    } else {
      facts.put(spill, event.time());
      facts.put(key, new Seen(last, seen.views(), seen.spilled() + 1));
    }
    counts.add(event.target(), event.time(), new Counts(0, 0, 1, isEmpty(seen) ? 1 : 0));
    return Effect.CHANGED;
  }

  @Override
  public Set<FactType> userFacts() {
    return Set.of(FactType.VISITS, FactType.SPILLED_VIEW);
  }

  /** A pair's {@code last} needs no mending: if an erase covers it, it covers all its views. */
  @Override
  public void erase(Fact fact, long cutoff) {
    if (fact.key() instanceof SpilledView spill) {
      long time = Objects.requireNonNull(fact.value(spill));
      if (time <= cutoff) {
        var key = new Visits(spill.user(), spill.item());
        Seen seen = Objects.requireNonNull(facts.get(key));
        facts.delete(spill);
        uncount(key, time, new Seen(seen.last(), seen.views(), seen.spilled() - 1));
      }
    } else {
      var key = (Visits) fact.key();
      Seen seen = Objects.requireNonNull(fact.value(key));
      List<View> rest = new ArrayList<>(seen.views());
      for (View view : seen.views()) {
        if (view.time() <= cutoff) {
          rest.remove(view);
          uncount(key, view.time(), new Seen(seen.last(), rest, seen.spilled()));
        }
      }
    }
  }

  private void uncount(Visits key, long time, Seen rest) {
    facts.put(key, isEmpty(rest) ? UNSEEN : rest, UNSEEN);
    counts.add(key.item(), time, new Counts(0, 0, -1, isEmpty(rest) ? -1 : 0));
  }

  private static boolean holds(Seen seen, String id) {
    for (View view : seen.views()) {
      if (view.id().equals(id)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isEmpty(Seen seen) {
    return seen.views().isEmpty() && seen.spilled() == 0;
  }
}
