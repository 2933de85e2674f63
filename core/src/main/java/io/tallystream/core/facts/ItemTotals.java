package io.tallystream.core.facts;

/** An item's counts for all time. Absent when all are zero. */
public record ItemTotals(String item) implements FactKey<Counts> {

  @Override
  public byte[] encode() {
    return FactType.ITEM_TOTALS.key().text(item).toBytes();
  }

  @Override
  public Codec<Counts> codec() {
    return Counts.CODEC;
  }
}
