package io.tallystream.processors.state;

import io.tallystream.core.Layout;
import io.tallystream.core.facts.Counts;
import io.tallystream.core.facts.FactKey;
import io.tallystream.core.facts.ItemDay;
import io.tallystream.core.facts.ItemTotals;

/** Keeps an item's totals and its daily counts in step, for reactions and views alike. */
public final class ItemCounts {
  private final Facts facts;
  private final Layout layout;

  public ItemCounts(Facts facts, Layout layout) {
    this.facts = facts;
    this.layout = layout;
  }

  /** Adds {@code change}, which may be negative, for all time and on the day of {@code time}. */
  public void add(String item, long time, Counts change) {
    add(new ItemTotals(item), change);
    add(
        new ItemDay(item, layout.dayOf(time)),
        new Counts(change.likes(), change.favorites(), change.views(), 0));
  }

  private void add(FactKey<Counts> key, Counts change) {
    facts.put(key, facts.get(key, Counts.ZERO).plus(change), Counts.ZERO);
  }
}
