package io.tallystream.app.repair;

import io.tallystream.core.facts.Decoder;
import io.tallystream.core.facts.Encoder;

/**
 * The smallest thing that can differ: a member of a Redis key, or a row.
 *
 * @param key the Redis key or the table
 * @param shape the Redis type, {@code bitmap} or {@code row}
 * @param member the field, member, bit or primary key; empty where a key is taken as a whole
 */
record Cell(String key, String shape, String member) {
  /** The cells of one key sort together, by shape. */
  byte[] encode() {
    return new Encoder().text(key).text(shape).text(member).toBytes();
  }

  static Cell decode(byte[] bytes) {
    var in = new Decoder(bytes);
    return new Cell(in.text(), in.text(), in.text());
  }
}
