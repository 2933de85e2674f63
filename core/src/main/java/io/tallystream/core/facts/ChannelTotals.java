package io.tallystream.core.facts;

/** How many messages stand in a channel. Absent when none does. */
public record ChannelTotals(String channel) implements FactKey<Long> {

  @Override
  public byte[] encode() {
    return FactType.CHANNEL_TOTALS.key().text(channel).toBytes();
  }

  @Override
  public Codec<Long> codec() {
    return Codec.NUMBER;
  }
}
