package io.tallystream.processors.activity;

import io.tallystream.core.Layout;
import io.tallystream.core.facts.ActiveDay;
import io.tallystream.core.facts.DayTotals;
import io.tallystream.core.facts.DayTotals.Users;
import io.tallystream.core.facts.Fact;
import io.tallystream.core.facts.FactType;
import io.tallystream.core.facts.FirstDay;
import io.tallystream.core.facts.Member;
import io.tallystream.core.facts.MemberCount;
import io.tallystream.core.facts.MemberName;
import io.tallystream.processors.state.Effect;
import io.tallystream.processors.state.Facts;
import io.tallystream.processors.state.Family;
import io.tallystream.processors.state.Routed;
import java.time.LocalDate;
import java.util.Objects;
import java.util.Set;

/** A user is active on each day on which they logged in, and new on the earliest of them. */
public final class Activity implements Family {
  private final Facts facts;
  private final Layout layout;

  public Activity(Facts facts, Layout layout) {
    this.facts = facts;
    this.layout = layout;
  }

  @Override
  public Effect apply(Routed event) {
    LocalDate day = layout.dayOf(event.time());
    var member = new Member(event.user());
    Member.Entry entry = facts.get(member);
    long number = entry == null ? enroll(event.user()) : entry.number();
    var active = new ActiveDay(number, day);
    Long lastLogin = entry == null ? null : facts.get(active);
    if (lastLogin != null && lastLogin >= event.time()) {
      return Effect.NONE;
    }
    facts.put(active, event.time());
    if (lastLogin == null) {
      count(day, 1, 0);
    }
    if (entry == null) {
      markFirst(member, number, day);
    } else if (day.isBefore(entry.firstDay())) {
      unmarkFirst(entry);
      markFirst(member, number, day);
    }
    return Effect.CHANGED;
  }

  @Override
  public Set<FactType> userFacts() {
    return Set.of(FactType.MEMBER);
  }

  /** One step takes all of a member's days, of which the calendar allows only so many. */
  @Override
  public void erase(Fact fact, long cutoff) {
    var member = (Member) fact.key();
    Member.Entry entry = Objects.requireNonNull(fact.value(member));
    unmarkFirst(entry);
    for (Fact day : facts.scan(FactType.ACTIVE_DAY.key().number(entry.number()).toBytes())) {
      var active = (ActiveDay) day.key();
      if (Objects.requireNonNull(day.value(active)) > cutoff) {
        markFirst(member, entry.number(), active.day());
        return; // Days sort in order, so the rest are later still.
      }
      facts.delete(active);
      count(active.day(), -1, 0);
    }
    facts.delete(member);
    facts.delete(new MemberName(entry.number()));
  }

  private long enroll(String user) {
    long number = facts.get(new MemberCount(), 0L);
    facts.put(new MemberCount(), number + 1);
    facts.put(new MemberName(number), user);
    return number;
  }

  private void markFirst(Member member, long number, LocalDate day) {
    facts.put(member, new Member.Entry(number, day));
    facts.put(new FirstDay(number, day), true);
    count(day, 0, 1);
  }

  private void unmarkFirst(Member.Entry entry) {
    facts.delete(new FirstDay(entry.number(), entry.firstDay()));
    count(entry.firstDay(), 0, -1);
  }

  private void count(LocalDate day, int active, int first) {
    var key = new DayTotals(day);
    Users users = facts.get(key, Users.NONE);
    facts.put(key, new Users(users.active() + active, users.first() + first), Users.NONE);
  }
}
