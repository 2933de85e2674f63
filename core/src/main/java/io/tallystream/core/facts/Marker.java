package io.tallystream.core.facts;

/** The time up to which a user has read a channel. */
public record Marker(String user, String channel) implements FactKey<Long> {

  @Override
  public byte[] encode() {
    return FactType.MARKER.key().text(user).text(channel).toBytes();
  }

  @Override
  public Codec<Long> codec() {
    return Codec.NUMBER;
  }
}
