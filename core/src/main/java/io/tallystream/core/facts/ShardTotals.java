package io.tallystream.core.facts;

/** A shard's own bookkeeping, which projections carry in their checkpoints. */
public record ShardTotals() implements FactKey<ShardTotals.Tally> {

  private static final Codec<Tally> CODEC =
      new Codec<>(
          (out, tally) ->
              out.number(tally.rejected).number(tally.sweepsBegun).number(tally.sweepsEnded),
          in -> new Tally(in.number(), in.number(), in.number()));

  /** Sweeps end in the order in which they began. */
  public record Tally(long rejected, long sweepsBegun, long sweepsEnded) {
    public static final Tally ZERO = new Tally(0, 0, 0);
  }

  @Override
  public byte[] encode() {
    return FactType.SHARD_TOTALS.key().toBytes();
  }

  @Override
  public Codec<ShardTotals.Tally> codec() {
    return CODEC;
  }
}
