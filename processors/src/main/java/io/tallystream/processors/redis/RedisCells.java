package io.tallystream.processors.redis;

import static io.tallystream.processors.redis.Cells.Structure.BITMAP;
import static io.tallystream.processors.redis.Cells.Structure.HASH;
import static io.tallystream.processors.redis.Cells.Structure.HISTORY;
import static io.tallystream.processors.redis.Cells.Structure.SET;
import static io.tallystream.processors.redis.Cells.Structure.SORTED_SET;
import static io.tallystream.query.internal.ShardKeys.BLOCK_USERS;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.tallystream.core.Measure;
import io.tallystream.core.facts.ActiveDay;
import io.tallystream.core.facts.Counts;
import io.tallystream.core.facts.DayTotals;
import io.tallystream.core.facts.FactListener;
import io.tallystream.core.facts.FactType;
import io.tallystream.core.facts.FirstDay;
import io.tallystream.core.facts.ItemDay;
import io.tallystream.core.facts.ItemTotals;
import io.tallystream.core.facts.Marker;
import io.tallystream.core.facts.Member;
import io.tallystream.core.facts.MemberName;
import io.tallystream.core.facts.Message;
import io.tallystream.core.facts.Reaction;
import io.tallystream.core.facts.Sent;
import io.tallystream.core.facts.Visits;
import io.tallystream.query.internal.ShardKeys;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Says which cells of Redis each fact stands for. A fact sets or removes all of its cells and no
 * other fact's, so it needs to know nothing of what was there before.
 */
public final class RedisCells implements FactListener {
  /** The facts that have cells. */
  public static final Set<FactType> TYPES =
      Collections.unmodifiableSet(
          EnumSet.of(
              FactType.ITEM_TOTALS,
              FactType.ITEM_DAY,
              FactType.REACTION,
              FactType.VISITS,
              FactType.MEMBER,
              FactType.MEMBER_NAME,
              FactType.MEMBER_COUNT,
              FactType.ACTIVE_DAY,
              FactType.FIRST_DAY,
              FactType.DAY_TOTALS,
              FactType.MESSAGE,
              FactType.SENT,
              FactType.MARKER));

  private final ShardKeys keys;
  private final Cells cells;

  public RedisCells(ShardKeys keys, Cells cells) {
    this.keys = keys;
    this.cells = cells;
  }

  @Override
  public void itemTotals(ItemTotals key, @Nullable Counts counts) {
    String hash = keys.item(key.item());
    for (Measure measure : Measure.values()) {
      Long count = counts == null ? null : counts.get(measure);
      cells.set(HASH, hash, measure.label(), text(count));
      cells.set(SORTED_SET, keys.top(measure), key.item(), unlessZero(count));
    }
    cells.set(HASH, hash, "viewers", counts == null ? null : text(counts.viewers()));
  }

  @Override
  public void itemDay(ItemDay key, @Nullable Counts counts) {
    for (Measure measure : Measure.values()) {
      String count = counts == null ? null : unlessZero(counts.get(measure));
      cells.set(SORTED_SET, keys.top(measure, key.day()), key.item(), count);
    }
  }

  @Override
  public void reaction(Reaction key, @Nullable Long standingSince) {
    String time = text(standingSince);
    cells.set(SET, keys.reactors(key.kind(), key.item()), key.user(), present(time));
    cells.set(SORTED_SET, keys.reactorsByTime(key.kind(), key.item()), key.user(), time);
    cells.set(SORTED_SET, keys.history(key.kind(), key.user()), key.item(), time);
  }

  /** Trimming loses nothing that an erase could bring back, since erases take the oldest first. */
  @Override
  public void lastView(Visits key, @Nullable Long time) {
    cells.set(HISTORY, keys.viewHistory(key.user()), key.item(), text(time));
  }

  @Override
  public void member(Member key, Member.@Nullable Entry entry) {
    String number = entry == null ? null : text(entry.number());
    cells.set(HASH, keys.userNumbers(key.user()), key.user(), number);
  }

  @Override
  public void memberName(MemberName key, @Nullable String user) {
    cells.set(HASH, keys.userIds(key.number()), Long.toString(key.number()), user);
  }

  @Override
  public void memberCount(@Nullable Long count) {
    cells.set(HASH, keys.users(), "count", text(count));
  }

  @Override
  public void activeDay(ActiveDay key, @Nullable Long lastLogin) {
    String bitmap = keys.active(key.day(), key.number() / BLOCK_USERS);
    cells.set(BITMAP, bitmap, Long.toString(key.number() % BLOCK_USERS), present(lastLogin));
  }

  @Override
  public void firstDay(FirstDay key, @Nullable Boolean present) {
    String bitmap = keys.firstActive(key.day(), key.number() / BLOCK_USERS);
    cells.set(BITMAP, bitmap, Long.toString(key.number() % BLOCK_USERS), present(present));
  }

  @Override
  public void dayTotals(DayTotals key, DayTotals.@Nullable Users users) {
    String day = key.day().toString();
    cells.set(HASH, keys.activeByDay(), day, users == null ? null : unlessZero(users.active()));
    cells.set(HASH, keys.firstActiveByDay(), day, users == null ? null : unlessZero(users.first()));
  }

  @Override
  public void message(Message key, Message.@Nullable Posted posted) {
    String time = posted == null ? null : text(posted.time());
    cells.set(SORTED_SET, keys.messages(key.channel()), key.id(), time);
    cells.set(HASH, keys.bodies(key.channel()), key.id(), posted == null ? null : body(posted));
  }

  @Override
  public void sent(Sent key, @Nullable Long time) {
    cells.set(SORTED_SET, keys.sent(key.user(), key.channel()), key.id(), text(time));
  }

  @Override
  public void marker(Marker key, @Nullable Long time) {
    cells.set(HASH, keys.markers(key.channel()), key.user(), text(time));
  }

  private static String body(Message.Posted posted) {
    var json = new StringJoiner(",", "{", "}");
    if (posted.user() != null) {
      json.add("\"user\":" + quoted(posted.user()));
    }
    if (posted.text() != null) {
      json.add("\"text\":" + quoted(posted.text()));
    }
    return json.toString();
  }

  static String quoted(String text) {
    return '"' + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }

  private static @Nullable String text(@Nullable Long number) {
    return number == null ? null : number.toString();
  }

  private static @Nullable String unlessZero(@Nullable Long count) {
    return count == null || count == 0 ? null : count.toString();
  }

  private static @Nullable String present(@Nullable Object value) {
    return value == null ? null : "1";
  }
}
