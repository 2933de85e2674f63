package io.tallystream.core.facts;

import io.tallystream.core.Kind;
import io.tallystream.core.TallyException;
import java.util.function.Function;

/** The kinds of fact. A key's first byte is its type's position here, so only ever append. */
public enum FactType {
  SHARD_TOTALS(in -> new ShardTotals()),
  CUTOFF(in -> new Cutoff(in.text())),
  SWEEP(in -> new Sweep(in.sortable(8))),
  ITEM_TOTALS(in -> new ItemTotals(in.text())),
  ITEM_DAY(in -> new ItemDay(in.text(), in.day())),
  REACTION(in -> new Reaction(in.text(), in.number() == 0 ? Kind.LIKE : Kind.FAVORITE, in.text())),
  VISITS(in -> new Visits(in.text(), in.text())),
  SPILLED_VIEW(in -> new SpilledView(in.text(), in.text(), in.text())),
  ANONYMOUS_VIEW(in -> new AnonymousView(in.text(), in.text())),
  MEMBER(in -> new Member(in.text())),
  MEMBER_NAME(in -> new MemberName(in.number())),
  MEMBER_COUNT(in -> new MemberCount()),
  ACTIVE_DAY(in -> new ActiveDay(in.number(), in.day())),
  FIRST_DAY(in -> new FirstDay(in.number(), in.day())),
  DAY_TOTALS(in -> new DayTotals(in.day())),
  SENT(in -> new Sent(in.text(), in.text(), in.text())),
  MESSAGE(in -> new Message(in.text(), in.text())),
  MARKER(in -> new Marker(in.text(), in.text())),
  CHANNEL_TOTALS(in -> new ChannelTotals(in.text()));

  private static final FactType[] BY_TAG = values();

  @SuppressWarnings("ImmutableEnumChecker") // The readers above hold no state.
  private final Function<Decoder, FactKey<?>> reader;

  FactType(Function<Decoder, FactKey<?>> reader) {
    this.reader = reader;
  }

  /** The type of an encoded key. */
  public static FactType of(byte[] key) {
    int tag = key[0] & 0xFF;
    if (tag >= BY_TAG.length) {
      throw new TallyException(
          "a stored fact has type " + tag + ", which needs a newer Tallystream");
    }
    return BY_TAG[tag];
  }

  /** The key that these bytes encode. */
  public static FactKey<?> decode(byte[] key) {
    var in = new Decoder(key);
    in.number();
    return of(key).reader.apply(in);
  }

  /** Starts a key of this type, or a prefix of such keys. */
  @SuppressWarnings("EnumOrdinal") // Golden-byte tests pin every position.
  public Encoder key() {
    return new Encoder().number(ordinal());
  }
}
