package io.tallystream.processors.shard;

import static java.util.Objects.requireNonNullElse;

import io.tallystream.facts.BatchFacts.Stage;
import io.tallystream.facts.Encoder;
import io.tallystream.facts.Fact;
import io.tallystream.facts.Scope;
import io.tallystream.processors.state.Routed;

/**
 * The records of the routed topic, which are a stored format. An empty one counts a reject. Any
 * other starts with one of the numbers here, of which format 1 has only the first.
 */
public final class Parcels {
  /** Sent to a shard in place of an event, so that rejects are counted exactly once too. */
  static final int REJECT = 0;

  static final int EVENT = 1;
  static final int EVENTS = 2;
  static final int FORGET = 3;
  static final int MEND = 4;
  static final int ERASE_AGAIN = 5;
  static final int BATCH_EVENTS = 6;
  static final int BATCH_ORDER = 7;
  private static final int RESET = 8;

  private Parcels() {}

  public static byte[] reject() {
    return new byte[0];
  }

  public static byte[] of(Routed event) {
    return event.write(new Encoder().number(EVENT)).toBytes();
  }

  /** Starts a parcel for any number of events of a batch or, if its name is empty, of none. */
  public static Encoder ofMany(String batch) {
    return batch.isEmpty() ? ofMany() : new Encoder().number(BATCH_EVENTS).text(batch);
  }

  /** Starts a parcel to which any number of events may be written. */
  public static Encoder ofMany() {
    return new Encoder().number(EVENTS);
  }

  /** Opens, undoes or confirms a batch. All shards must get these in one order. */
  public static byte[] batch(String name, Stage stage) {
    return new Encoder().number(BATCH_ORDER).text(name).text(stage.label()).toBytes();
  }

  /** Removes all of a shard's facts in one transaction. Only {@code tally up --test} sends it. */
  public static byte[] reset() {
    return new Encoder().number(RESET).toBytes();
  }

  public static boolean isReset(byte[] parcel) {
    return parcel.length == 1 && parcel[0] == RESET;
  }

  /** Moves a horizon forward. */
  public static byte[] forget(Scope scope, long before) {
    return new Encoder().number(FORGET).text(scope.label()).number(before).toBytes();
  }

  /** Corrects a derived fact, if the shard has taken exactly {@code serial} mends before. */
  static byte[] mend(long serial, Fact found, Fact expected) {
    return new Encoder()
        .number(MEND)
        .number(serial)
        .bytes(found.key())
        .bytes(requireNonNullElse(found.value(), new byte[0]))
        .bytes(requireNonNullElse(expected.value(), new byte[0]))
        .toBytes();
  }

  /** Sweeps once more for a user who has been erased or banned. */
  static byte[] eraseAgain(String user) {
    return new Encoder().number(ERASE_AGAIN).text(user).toBytes();
  }
}
