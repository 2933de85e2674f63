package io.tallystream.core.facts;

import io.tallystream.core.Kind;

/** A user's latest word on liking, or on favoriting, an item. */
public record Reaction(String user, Kind kind, String item) implements FactKey<Reaction.Latest> {

  private static final Codec<Latest> CODEC =
      new Codec<>(
          (out, latest) -> out.number(latest.time).number(latest.standing ? 1 : 0),
          in -> new Latest(in.number(), in.number() == 1));

  /** A removal is kept, with {@code standing} false, to cancel an older like that arrives late. */
  public record Latest(long time, boolean standing) {}

  @Override
  public byte[] encode() {
    return FactType.REACTION
        .key()
        .text(user)
        .number(kind == Kind.LIKE ? 0 : 1)
        .text(item)
        .toBytes();
  }

  @Override
  public Codec<Reaction.Latest> codec() {
    return CODEC;
  }
}
