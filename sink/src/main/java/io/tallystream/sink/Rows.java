package io.tallystream.sink;

import io.tallystream.core.facts.ChannelTotals;
import io.tallystream.core.facts.Counts;
import io.tallystream.core.facts.DayTotals;
import io.tallystream.core.facts.FactListener;
import io.tallystream.core.facts.FactType;
import io.tallystream.core.facts.ItemDay;
import io.tallystream.core.facts.ItemTotals;
import io.tallystream.core.facts.Reaction;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns each fact of one shard into its row. */
public final class Rows implements FactListener {
  static final Set<FactType> TYPES =
      Set.of(
          FactType.ITEM_TOTALS,
          FactType.ITEM_DAY,
          FactType.REACTION,
          FactType.DAY_TOTALS,
          FactType.CHANNEL_TOTALS);

  private static final DateTimeFormatter DATETIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS").withZone(ZoneOffset.UTC);

  private final String shard;
  private final Consumer<Row> rows;

  public Rows(int shard, Consumer<Row> rows) {
    this.shard = Integer.toString(shard);
    this.rows = rows;
  }

  @Override
  public void itemTotals(ItemTotals key, @Nullable Counts counts) {
    List<String> values =
        counts == null
            ? List.of()
            : owned(counts.likes(), counts.favorites(), counts.views(), counts.viewers());
    rows.accept(new Row(Table.ITEM_STATS, List.of(key.item()), values));
  }

  @Override
  public void itemDay(ItemDay key, @Nullable Counts counts) {
    List<String> values =
        counts == null ? List.of() : owned(counts.likes(), counts.favorites(), counts.views());
    rows.accept(new Row(Table.ITEM_DAILY, List.of(key.item(), key.day().toString()), values));
  }

  @Override
  public void reaction(Reaction key, @Nullable Long since) {
    List<String> values =
        since == null ? List.of() : List.of(DATETIME.format(Instant.ofEpochMilli(since)), shard);
    rows.accept(
        new Row(Table.REACTIONS, List.of(key.item(), key.kind().label(), key.user()), values));
  }

  @Override
  public void dayTotals(DayTotals key, DayTotals.@Nullable Users users) {
    List<String> values = users == null ? List.of() : List.of(Long.toString(users.active()));
    rows.accept(new Row(Table.ACTIVE, List.of(key.day().toString(), shard), values));
  }

  @Override
  public void channelTotals(ChannelTotals key, @Nullable Long messages) {
    List<String> values = messages == null ? List.of() : owned(messages);
    rows.accept(new Row(Table.CHANNEL_STATS, List.of(key.channel()), values));
  }

  private List<String> owned(long... counts) {
    List<String> values = new ArrayList<>(counts.length + 1);
    for (long count : counts) {
      values.add(Long.toString(count));
    }
    values.add(shard);
    return values;
  }
}
