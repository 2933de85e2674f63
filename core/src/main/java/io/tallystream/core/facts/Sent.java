package io.tallystream.core.facts;

/** The time of a message, filed under its author, who does not have it unread. */
public record Sent(String user, String channel, String id) implements FactKey<Long> {

  @Override
  public byte[] encode() {
    return FactType.SENT.key().text(user).text(channel).text(id).toBytes();
  }

  @Override
  public Codec<Long> codec() {
    return Codec.NUMBER;
  }
}
