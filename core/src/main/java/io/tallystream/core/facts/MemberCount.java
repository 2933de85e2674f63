package io.tallystream.core.facts;

/** How many numbers this shard has given out. */
public record MemberCount() implements FactKey<Long> {

  @Override
  public byte[] encode() {
    return FactType.MEMBER_COUNT.key().toBytes();
  }

  @Override
  public Codec<Long> codec() {
    return Codec.NUMBER;
  }
}
