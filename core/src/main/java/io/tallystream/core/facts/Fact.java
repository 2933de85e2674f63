package io.tallystream.core.facts;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One record of the facts topic, decoded only when asked. Without a value it is a tombstone. */
public final class Fact {
  private final byte[] key;
  private final byte @Nullable [] value;

  public Fact(byte[] key, byte @Nullable [] value) {
    this.key = key;
    this.value = value;
  }

  public static <V> Fact of(FactKey<V> key, @Nullable V value) {
    return new Fact(key.encode(), value == null ? null : key.codec().encode(value));
  }

  public FactType type() {
    return FactType.of(key);
  }

  public FactKey<?> key() {
    return FactType.decode(key);
  }

  /** The value of this fact, whose decoded key is {@code of}, or null for a tombstone. */
  public <V> @Nullable V value(FactKey<V> of) {
    return value == null ? null : of.codec().decode(value);
  }

  /** The bytes in its key and value. */
  public int size() {
    return key.length + (value == null ? 0 : value.length);
  }

  /** Calls the listener's method for this fact's type, if it has one. */
  public void tell(FactListener listener) {
    FactKey<?> decoded = key();
    if (decoded instanceof Visits visits) {
      listener.lastView(visits, value == null ? null : Visits.LAST.decode(value));
    } else if (decoded instanceof ItemTotals totals) {
      listener.itemTotals(totals, value(totals));
    } else if (decoded instanceof ItemDay day) {
      listener.itemDay(day, value(day));
    } else if (decoded instanceof Reaction reaction) {
      Reaction.Latest latest = value(reaction);
      listener.reaction(reaction, latest != null && latest.standing() ? latest.time() : null);
    } else if (decoded instanceof Member member) {
      listener.member(member, value(member));
    } else if (decoded instanceof MemberName name) {
      listener.memberName(name, value(name));
    } else if (decoded instanceof MemberCount count) {
      listener.memberCount(value(count));
    } else if (decoded instanceof ActiveDay day) {
      listener.activeDay(day, value(day));
    } else if (decoded instanceof FirstDay day) {
      listener.firstDay(day, value(day));
    } else if (decoded instanceof DayTotals totals) {
      listener.dayTotals(totals, value(totals));
    } else if (decoded instanceof Message message) {
      listener.message(message, value(message) instanceof Message.Posted posted ? posted : null);
    } else if (decoded instanceof Sent sent) {
      listener.sent(sent, value(sent));
    } else if (decoded instanceof Marker marker) {
      listener.marker(marker, value(marker));
    } else if (decoded instanceof ChannelTotals totals) {
      listener.channelTotals(totals, value(totals));
    }
  }

  /** Facts are equal when they are about the same thing, whatever their values. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Fact fact && Arrays.equals(key, fact.key);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(key);
  }
}
