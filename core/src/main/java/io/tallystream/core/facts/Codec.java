package io.tallystream.core.facts;

import io.tallystream.core.TallyException;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Turns one kind of value into bytes and back. The first byte is the encoding's version. */
public final class Codec<V> {
  /** A count, or a time in epoch milliseconds. */
  static final Codec<Long> NUMBER = new Codec<>(Encoder::number, Decoder::number);

  private static final int VERSION = 1;

  private final BiConsumer<Encoder, V> writer;
  private final Function<Decoder, V> reader;

  public Codec(BiConsumer<Encoder, V> writer, Function<Decoder, V> reader) {
    this.writer = writer;
    this.reader = reader;
  }

  public byte[] encode(V value) {
    Encoder out = new Encoder().number(VERSION);
    writer.accept(out, value);
    return out.toBytes();
  }

  public V decode(byte[] bytes) {
    var in = new Decoder(bytes);
    long version = in.number();
    if (version != VERSION) {
      throw new TallyException(
          "a stored value has version " + version + ", which needs a newer Tallystream");
    }
    return reader.apply(in);
  }
}
