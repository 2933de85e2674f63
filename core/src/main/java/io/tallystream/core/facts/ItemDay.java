package io.tallystream.core.facts;

import java.time.LocalDate;

/** An item's counts on one day. Absent when all are zero. */
public record ItemDay(String item, LocalDate day) implements FactKey<Counts> {

  @Override
  public byte[] encode() {
    return FactType.ITEM_DAY.key().text(item).day(day).toBytes();
  }

  @Override
  public Codec<Counts> codec() {
    return Counts.CODEC;
  }
}
