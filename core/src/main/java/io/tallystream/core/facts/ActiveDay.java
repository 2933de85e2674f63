package io.tallystream.core.facts;

import java.time.LocalDate;

/** The time of a member's latest login on a day, which decides whether an erase takes the day. */
public record ActiveDay(long number, LocalDate day) implements FactKey<Long> {

  @Override
  public byte[] encode() {
    return FactType.ACTIVE_DAY.key().number(number).day(day).toBytes();
  }

  @Override
  public Codec<Long> codec() {
    return Codec.NUMBER;
  }
}
