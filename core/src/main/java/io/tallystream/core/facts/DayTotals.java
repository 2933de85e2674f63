package io.tallystream.core.facts;

import java.time.LocalDate;

/** How many of this shard's users were active on a day. Absent when none was. */
public record DayTotals(LocalDate day) implements FactKey<DayTotals.Users> {

  private static final Codec<Users> CODEC =
      new Codec<>(
          (out, users) -> out.number(users.active).number(users.first),
          in -> new Users(in.number(), in.number()));

  /** Of the {@code active} users, {@code first} had never been active before. */
  public record Users(long active, long first) {
    public static final Users NONE = new Users(0, 0);
  }

  @Override
  public byte[] encode() {
    return FactType.DAY_TOTALS.key().day(day).toBytes();
  }

  @Override
  public Codec<DayTotals.Users> codec() {
    return CODEC;
  }
}
