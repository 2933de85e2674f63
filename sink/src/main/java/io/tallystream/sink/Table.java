package io.tallystream.sink;

import static java.util.Collections.nCopies;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Update;

/**
 * A table whose rows each belong to one shard. No statement here locks a row of another shard, so
 * shards cannot deadlock.
 *
 * @param keys the columns of its primary key
 * @param values the other columns
 */
public record Table(String name, List<String> keys, List<String> values) {
  static final Table ITEM_STATS =
      new Table(
          "item_stats",
          List.of("item_id"),
          List.of("likes", "favorites", "views", "viewers", "shard"));
  static final Table ITEM_DAILY =
      new Table(
          "item_daily", List.of("item_id", "day"), List.of("likes", "favorites", "views", "shard"));
  static final Table REACTIONS =
      new Table("reactions", List.of("item_id", "kind", "user_id"), List.of("reacted_at", "shard"));
  static final Table CHANNEL_STATS =
      new Table("channel_stats", List.of("channel_id"), List.of("messages", "shard"));
  static final Table ACTIVE =
      new Table("tallystream_active", List.of("day", "shard"), List.of("users"));
  static final List<Table> ALL = List.of(ITEM_STATS, ITEM_DAILY, REACTIONS, CHANNEL_STATS, ACTIVE);

  private static final int KEYS_PER_DELETE = 250;

  void upsert(Handle handle, List<Row> rows) {
    if (rows.isEmpty()) {
      return;
    }
    try (PreparedBatch batch = handle.prepareBatch(Sql.named("upsert"))) {
      batch
          .define("table", name)
          .define("columns", String.join(", ", columns()))
          .define("marks", String.join(", ", nCopies(columns().size(), "?")))
          .define("updates", each(values, "# = VALUES(#)", ", "));
      for (Row row : rows) {
        int position = 0;
        for (String text : row.key()) {
          batch.bind(position++, text);
        }
        for (String text : row.values()) {
          batch.bind(position++, text);
        }
        batch.add();
      }
      batch.execute();
    }
  }

  void delete(Handle handle, List<Row> rows) {
    String select = "SELECT " + each(keys, "? AS #", ", ");
    for (int from = 0; from < rows.size(); from += KEYS_PER_DELETE) {
      List<Row> some = rows.subList(from, Math.min(rows.size(), from + KEYS_PER_DELETE));
      try (Update delete = handle.createUpdate(Sql.named("delete"))) {
        delete.define("table", name);
        delete.define("selects", String.join(" UNION ALL ", nCopies(some.size(), select)));
        delete.define("joins", joinOnKeys());
        int position = 0;
        for (Row row : some) {
          for (String text : row.key()) {
            delete.bind(position++, text);
          }
        }
        delete.execute();
      }
    }
  }

  /** Deletes up to {@code limit} of the shard's rows, and says how many. */
  int wipe(Handle handle, int shard, int limit) {
    return handle
        .createUpdate(Sql.named("wipe"))
        .define("table", name)
        .define("keys", String.join(", ", keys))
        .define("joins", joinOnKeys())
        .bind("shard", shard)
        .bind("rows", limit)
        .execute();
  }

  /** Streams the shard's rows. */
  void scan(Handle handle, int shard, Consumer<Row> consumer) {
    int width = columns().size();
    handle
        .createQuery(Sql.named("scan"))
        .define("table", name)
        .define("texts", each(columns(), "CAST(# AS CHAR)", ", "))
        .bind("shard", shard)
        .setFetchSize(Integer.MIN_VALUE) // The driver's sign for one row at a time.
        .map(
            (result, context) -> {
              List<String> texts = new ArrayList<>(width);
              for (int column = 1; column <= width; column++) {
                texts.add(result.getString(column));
              }
              return new Row(
                  this, texts.subList(0, keys.size()), texts.subList(keys.size(), width));
            })
        .forEach(consumer);
  }

  List<Integer> shards(Handle handle) {
    return handle.createQuery(Sql.named("shards")).define("table", name).mapTo(int.class).list();
  }

  private String joinOnKeys() {
    return each(keys, name + ".# = doomed.#", " AND ");
  }

  private List<String> columns() {
    return Stream.concat(keys.stream(), values.stream()).toList();
  }

  private static String each(List<String> columns, String pattern, String separator) {
    return columns.stream().map(column -> pattern.replace("#", column)).collect(joining(separator));
  }
}
