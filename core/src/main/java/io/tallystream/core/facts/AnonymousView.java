package io.tallystream.core.facts;

/** The time of a view without a user, kept so that a copy of it is known. */
public record AnonymousView(String item, String id) implements FactKey<Long> {

  @Override
  public byte[] encode() {
    return FactType.ANONYMOUS_VIEW.key().text(item).text(id).toBytes();
  }

  @Override
  public Codec<Long> codec() {
    return Codec.NUMBER;
  }
}
