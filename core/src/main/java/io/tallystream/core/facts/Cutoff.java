package io.tallystream.core.facts;

/** The time up to which a user is erased. Every shard holds a copy. */
public record Cutoff(String user) implements FactKey<Long> {

  @Override
  public byte[] encode() {
    return FactType.CUTOFF.key().text(user).toBytes();
  }

  @Override
  public Codec<Long> codec() {
    return Codec.NUMBER;
  }
}
