package io.tallystream.processors.state;

import io.tallystream.core.facts.Fact;
import io.tallystream.core.facts.FactType;
import java.util.Set;

/** Decides what one family's events change in a shard, and undoes that when a user is erased. */
public interface Family {
  /** Applies an event of this family that no erase covers. */
  Effect apply(Routed event);

  /** The types of fact, keyed by user first, through which it finds what a user has done. */
  Set<FactType> userFacts();

  /** Undoes whatever in one such fact happened at or before the cutoff. */
  void erase(Fact fact, long cutoff);
}
