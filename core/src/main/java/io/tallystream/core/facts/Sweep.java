package io.tallystream.core.facts;

/** An erase that has not yet removed all of its user's facts from this shard. */
public record Sweep(long serial) implements FactKey<Sweep.Cursor> {

  private static final Codec<Cursor> CODEC =
      new Codec<>(
          (out, cursor) -> out.text(cursor.user).bytes(cursor.from),
          in -> new Cursor(in.text(), in.bytes()));

  /** The user's facts whose keys sort before {@code from} have been swept. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Cursor(String user, byte[] from) {}

  @Override
  public byte[] encode() {
    return FactType.SWEEP.key().sortable(serial, 8).toBytes();
  }

  @Override
  public Codec<Sweep.Cursor> codec() {
    return CODEC;
  }
}
