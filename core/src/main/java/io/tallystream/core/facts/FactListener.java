package io.tallystream.core.facts;

import org.jspecify.annotations.Nullable;

/**
 * Hears the facts that stores show. A null value always means that the thing does not exist now.
 * Times are epoch milliseconds.
 */
public interface FactListener {
  default void itemTotals(ItemTotals key, @Nullable Counts counts) {}

  default void itemDay(ItemDay key, @Nullable Counts counts) {}

  default void reaction(Reaction key, @Nullable Long standingSince) {}

  default void lastView(Visits key, @Nullable Long time) {}

  default void member(Member key, Member.@Nullable Entry entry) {}

  default void memberName(MemberName key, @Nullable String user) {}

  default void memberCount(@Nullable Long count) {}

  default void activeDay(ActiveDay key, @Nullable Long lastLogin) {}

  default void firstDay(FirstDay key, @Nullable Boolean present) {}

  default void dayTotals(DayTotals key, DayTotals.@Nullable Users users) {}

  default void message(Message key, Message.@Nullable Posted posted) {}

  default void sent(Sent key, @Nullable Long time) {}

  default void marker(Marker key, @Nullable Long time) {}

  default void channelTotals(ChannelTotals key, @Nullable Long messages) {}
}
