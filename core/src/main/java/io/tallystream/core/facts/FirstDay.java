package io.tallystream.core.facts;

import java.time.LocalDate;

/** Present for the earliest day on which a member was active. */
public record FirstDay(long number, LocalDate day) implements FactKey<Boolean> {

  private static final Codec<Boolean> CODEC = new Codec<>((out, present) -> {}, in -> true);

  @Override
  public byte[] encode() {
    return FactType.FIRST_DAY.key().number(number).day(day).toBytes();
  }

  @Override
  public Codec<Boolean> codec() {
    return CODEC;
  }
}
