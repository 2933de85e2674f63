package io.tallystream.core.facts;

/** The user to whom a number belongs. */
public record MemberName(long number) implements FactKey<String> {

  private static final Codec<String> CODEC = new Codec<>(Encoder::text, Decoder::text);

  @Override
  public byte[] encode() {
    return FactType.MEMBER_NAME.key().number(number).toBytes();
  }

  @Override
  public Codec<String> codec() {
    return CODEC;
  }
}
