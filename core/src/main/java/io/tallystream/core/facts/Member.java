package io.tallystream.core.facts;

import java.time.LocalDate;

/** A user who has logged in. */
public record Member(String user) implements FactKey<Member.Entry> {

  private static final Codec<Entry> CODEC =
      new Codec<>(
          (out, entry) -> out.number(entry.number).day(entry.firstDay),
          in -> new Entry(in.number(), in.day()));

  /** Numbers are dense within a shard and never reused; they index its bitmaps. */
  public record Entry(long number, LocalDate firstDay) {}

  @Override
  public byte[] encode() {
    return FactType.MEMBER.key().text(user).toBytes();
  }

  @Override
  public Codec<Member.Entry> codec() {
    return CODEC;
  }
}
