package io.tallystream.core.facts;

/** The time of a view that did not fit in its {@link Visits}. */
public record SpilledView(String user, String item, String id) implements FactKey<Long> {

  @Override
  public byte[] encode() {
    return FactType.SPILLED_VIEW.key().text(user).text(item).text(id).toBytes();
  }

  @Override
  public Codec<Long> codec() {
    return Codec.NUMBER;
  }
}
